"""Put the parts of an analysis together, as a summary, a JSON object or a folder."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from eixo.document.part import Drawing, Part
from eixo.document.sections import Section
from eixo.document.sheet import write_csv
from eixo.model.fit import Fit
from eixo.options import require_choice
from eixo.outputs import PathLike, Writer, write_file, write_folder
from eixo.report.row_tables import in_one_pass
from eixo.report.workbook import Workbook
from eixo.workflow import Outcome, write_model

FIGURE_FORMATS = ("png", "svg", "pdf", "none")


def summary(parts: Iterable[Part]) -> list[Section]:
    return [section for part in parts for section in part.sections()]


def as_json(parts: Iterable[Part]) -> str:
    facts = {key: value for part in parts for key, value in part.facts().items()}
    return json.dumps(_plain(facts), allow_nan=False)


def export(
    outcome: Outcome, folder: PathLike, source_code: str, figures: str, csv: str
) -> list[Path]:
    """Write every table and figure, the report and the model."""
    require_choice("figures", figures, FIGURE_FORMATS)
    files = _files(outcome, source_code, figures, csv)
    return write_folder(folder, files, inputs=outcome.fit.provenance.files)


def save_report(outcome: Outcome, path: PathLike, source_code: str) -> Path:
    write = partial(_write_page, outcome, source_code)
    return write_file(path, write, outcome.fit.provenance.files, [".html"])


def save_model(fit: Fit, path: PathLike) -> Path:
    return write_file(path, partial(write_model, fit), fit.provenance.files, [".eixo"])


def _files(
    outcome: Outcome, source_code: str, figures: str, csv: str
) -> Iterator[tuple[str, Writer]]:
    """The name of each file of an export, and what writes it."""
    fit, parts, workbook = outcome.fit, outcome.parts, Workbook()
    if not (at_hand := fit.rows.are_all_at_hand):
        yield from in_one_pass(fit, parts, csv)
    for part in parts:
        row_sheets = (build(fit) for build in part.row_sheets().values()) if at_hand else ()
        for sheet in chain(row_sheets, part.sheets()):
            workbook.add(sheet)
            yield f"{sheet.name}.csv", partial(write_csv, sheet, dialect=csv)
    yield "tables.xlsx", workbook.write
    for part in parts if figures != "none" else ():
        for name, draw in part.figures():
            yield f"{name}.{figures}", partial(_write_figure, draw)
    yield "report.html", partial(_write_page, outcome, source_code)
    yield "model.eixo", partial(write_model, fit)


def _write_page(outcome: Outcome, source_code: str, path: Path) -> None:
    from eixo.report.page.render import write_page

    write_page(outcome, source_code, path)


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
