"""Loadings as bars, as a heat map, or as curves."""

import re
from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.figures.components import Components
from eixo.figures.scree import describe_intervals
from eixo.messages import InputError, Option, _
from eixo.model.settings import require_choice
from eixo.plots.text import labels
from eixo.stats.bootstrap.intervals import Bootstrap
from eixo.tables.table import Names

KINDS = ("auto", "bars", "heatmap", "curves")
USUAL_COMPONENTS = {"auto": 4, "bars": 4, "heatmap": 12, "curves": 4}
MOST_VARIABLES, VARIABLES_OF_A_LONGER = 45, 30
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


@dataclass(frozen=True, eq=False)
class Loadings:
    kind: str
    variables: tuple[str, ...]
    components: tuple[str, ...]
    values: FloatArray  # variables × components
    quantity: str
    caption: tuple[str, ...]
    series: Series | None = None  # for curves
    intervals: FloatArray | None = None  # lower and upper × variables × components


def usual_components(kind: str) -> int:
    require_choice("kind", kind, KINDS)
    return USUAL_COMPONENTS[kind]


def loadings(
    components: Components, kind: str = "auto", bootstrap: Bootstrap | None = None
) -> Loadings:
    names, values = components.fit.variables, components.loadings
    series, caption = as_series(names), components.caption
    if kind == "auto":
        kind = "bars" if series is None else "curves"
    shown = np.arange(len(names))
    if kind == "curves":
        series = series or Series(
            np.arange(1.0, len(names) + 1), _("Variable, in the order of the table")
        )
    elif len(names) > MOST_VARIABLES:
        shown = _strongest(values, VARIABLES_OF_A_LONGER)
        caption += (
            _(
                "Of {total:,} variables, the {count} strongest on these components are drawn.",
                total=len(names),
                count=len(shown),
            ),
        )
    intervals = None
    if bootstrap is not None:
        intervals, remarks = _intervals(components, kind, bootstrap)
        caption += remarks
    return Loadings(
        kind,
        labels(names[variable] for variable in shown.tolist()),
        components.titles,
        values[shown],
        _("Loading (eigenvector)") if components.principal else _("Rotated loading"),
        caption,
        series if kind == "curves" else None,
        None if intervals is None else intervals[:, shown],
    )


def _intervals(
    components: Components, kind: str, bootstrap: Bootstrap
) -> tuple[FloatArray, tuple[str, ...]]:
    if kind == "heatmap":
        raise InputError(
            _("A heat map cannot show intervals. Use {option}.", option=Option("kind", "bars"))
        )
    drawn = components.positions < len(bootstrap.stable)
    positions, names = components.positions[drawn], np.array(components.names)
    intervals = np.full((2, *components.loadings.shape), np.nan)
    intervals[..., drawn] = np.array([bootstrap.loadings.lower, bootstrap.loadings.upper])[
        ..., positions
    ]
    caption = [describe_intervals(bootstrap)]
    if unstable := names[drawn][~bootstrap.stable[positions]].tolist():
        caption.append(_("Not stable on their own: {names}.", names=unstable))
    if not drawn.all():
        caption.append(_("Not resampled: {names}.", names=names[~drawn].tolist()))
    return intervals, tuple(caption)


def as_series(names: Names) -> Series | None:
    """Names such as "900 nm" or "pop_1990", in order. V1, V2, V3 only count the columns."""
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
    """Rising months, such as "2008/Jan" or "2008-01", in fractions of a year."""
    matches = [_MONTH_OF_YEAR.fullmatch(str(name).lower()) for name in names]
    months = [match and (int(match[1]), _MONTHS.get(match[2])) for match in matches]
    years = np.array([one[0] + one[1] / 12 for one in months if one and one[1] is not None])
    return years if len(years) == len(names) and (np.diff(years) > 0).all() else None


def _strongest(values: FloatArray, count: int) -> IndexArray:
    """Each component in turn names its next strongest variable; they keep the table's order."""
    ranked = np.argsort(-np.abs(values), axis=0, kind="stable")[:count]
    return np.sort(list(dict.fromkeys(ranked.ravel()))[:count])
