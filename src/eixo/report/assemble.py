"""Put the parts of an analysis together, as a summary, a JSON object or a folder."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from eixo.model.fit import Fit
from eixo.model.settings import require_choice
from eixo.outputs import Writer
from eixo.report.document import Section
from eixo.report.part import Drawing, Part
from eixo.report.parts.figures import Figures
from eixo.report.parts.imputation import Imputed
from eixo.report.parts.outliers import UsualOutliers
from eixo.report.parts.overview import Overview
from eixo.report.parts.retention import Recommended
from eixo.report.parts.rows import Rows
from eixo.report.parts.supplementary import Supplementary
from eixo.report.parts.variables import Variables
from eixo.report.parts.variance import Variance
from eixo.report.sheet import write_csv
from eixo.report.workbook import Workbook
from eixo.stats.retention.rules import Retention

FIGURE_FORMATS = ("png", "svg", "pdf", "none")


def standard_parts(fit: Fit, color: object = None, level: float | None = None) -> list[Part]:
    """What every analysis has, in reading order. A `level` asks for the outliers to be listed."""
    return [
        Overview(fit),
        Variance(fit),
        Recommended(Retention(fit)),
        Variables(fit),
        Rows(fit),
        Supplementary(fit),
        Imputed(fit),
        UsualOutliers(fit, level),
        Figures(fit, color),
    ]


def summary(parts: Iterable[Part]) -> list[Section]:
    return [section for part in parts for section in part.sections()]


def as_json(parts: Iterable[Part]) -> str:
    facts = {key: value for part in parts for key, value in part.facts().items()}
    return json.dumps(_plain(facts), allow_nan=False)


def files(parts: list[Part], figures: str, csv: str = "standard") -> Iterator[tuple[str, Writer]]:
    """The name of each table and figure, and what writes it."""
    require_choice("figures", figures, FIGURE_FORMATS)
    workbook = Workbook()
    for part in parts:
        for sheet in part.sheets():
            workbook.add(sheet)
            yield f"{sheet.name}.csv", partial(write_csv, sheet, dialect=csv)
    yield "tables.xlsx", workbook.write
    for part in parts if figures != "none" else ():
        for name, draw in part.figures():
            yield f"{name}.{figures}", partial(_write_figure, draw)


def _write_figure(draw: Drawing, path: Path) -> None:
    from eixo.plots.mpl import canvas, figure

    canvas.save(figure.draw(draw()), path)


def _plain(value: object) -> object:
    """Python's own types, and null for a number that has no value."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
