"""Put the parts of an analysis together, as a summary, a JSON object or a folder."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from eixo.model.fit import Fit
from eixo.outputs import PathLike, Writer, write_folder
from eixo.report.document import Section
from eixo.report.part import Part
from eixo.report.parts.overview import Overview
from eixo.report.parts.rows import Rows
from eixo.report.parts.variables import Variables
from eixo.report.parts.variance import Variance
from eixo.report.sheet import write_csv


def standard_parts(fit: Fit) -> list[Part]:
    """What every analysis has, in the order in which it is read."""
    return [
        Overview(fit),
        Variance(fit),
        Variables(fit),
        Rows(fit),
    ]


def summary(parts: Iterable[Part]) -> list[Section]:
    return [section for part in parts for section in part.sections()]


def as_json(parts: Iterable[Part]) -> str:
    facts = {key: value for part in parts for key, value in part.facts().items()}
    return json.dumps(_plain(facts), allow_nan=False)


def export(fit: Fit, parts: Iterable[Part], folder: PathLike) -> list[Path]:
    return write_folder(folder, _files(list(parts)), inputs=[fit.source])


def _files(parts: list[Part]) -> Iterator[tuple[str, Writer]]:
    for part in parts:
        for sheet in part.sheets():
            yield f"{sheet.name}.csv", partial(write_csv, sheet)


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
