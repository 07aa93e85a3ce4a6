"""Recognise variables whose names are points along one scale."""

import re
from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.tables.table import Names

SHORTEST_SERIES = 6

_NUMBERED = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(\D*(?:-1)?)")
_MONTH_OF_YEAR = re.compile(r"(\d{4})[-/ ](\w{2,3})")
_MONTHS = {
    name: month
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "01 02 03 04 05 06 07 08 09 10 11 12",
    )
    for month, name in enumerate(names.split())
}


@dataclass(frozen=True, eq=False)
class Series:
    """Variables that are points along one scale, such as wavelengths or years."""

    positions: FloatArray
    unit: str


def as_series(names: Names) -> Series | None:
    """Recognise ordered names such as "900 nm" or "pop_1990" as a series, but not V1, V2, V3."""
    if len(names) >= SHORTEST_SERIES and (years := _as_years(names)) is not None:
        return Series(years, _("Year"))
    matches = [_NUMBERED.fullmatch(str(name)) for name in names]
    parts = [match.groups() for match in matches if match]
    if len(parts) < max(len(names), SHORTEST_SERIES):
        return None
    wrappings = {(before, after) for before, _number, after in parts}
    positions = np.array([float(part[1].replace(",", ".")) for part in parts])
    steps = np.diff(positions)
    counts_columns = positions[0] <= 1 and np.median(steps) == 1
    if len(wrappings) > 1 or counts_columns or not ((steps > 0).all() or (steps < 0).all()):
        return None
    words = [word.strip(" ._") for word in wrappings.pop()]
    return Series(positions, " ".join(word for word in words if word not in ("", "X")))


def _as_years(names: Names) -> FloatArray | None:
    """Read rising months, such as "2008/Jan" or "2008-01", in fractions of a year."""
    matches = [_MONTH_OF_YEAR.fullmatch(str(name).lower()) for name in names]
    months = [match and (int(match[1]), _MONTHS.get(match[2])) for match in matches]
    years = np.array([one[0] + one[1] / 12 for one in months if one and one[1] is not None])
    return years if len(years) == len(names) and (np.diff(years) > 0).all() else None
