"""Lay out the table of a paper: its title, its cells and its notes, as text or as a sheet."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eixo.analyses.rotation.formulas import Rotation
from eixo.analyses.rotation.table import LoadingsTable
from eixo.arrays import FloatArray, IndexArray
from eixo.document.sections import Grid, fixed, percent
from eixo.document.sheet import Layout, Sheet
from eixo.messages import _, ngettext

UNLIKE_ALPHAS = 0.05  # if the raw and the standardised alpha differ by more, both are shown


class FooterLine(NamedTuple):
    """A line under the loadings, with a value for each component."""

    key: str
    name: str
    values: FloatArray
    is_share: bool = False


def title(table: LoadingsTable) -> str:
    """Say which loadings the table holds."""
    if table.rotation is None:
        return _("Loadings, sorted by component")
    if table.rotation.oblique:
        return _("Rotated loadings (pattern), sorted by component")
    return _("Rotated loadings, sorted by component")


def method_sentence(rotation: Rotation) -> str:
    """Say how the components were rotated."""
    values = {"count": rotation.fit.n_components, "method": rotation.method}
    if rotation.normalized:
        return _("{count} components rotated by {method}, with Kaiser normalisation.", **values)
    return _("{count} components rotated by {method}, without Kaiser normalisation.", **values)


def grid(table: LoadingsTable, components: slice = slice(None), most: int | None = None) -> Grid:
    """Write the cells of some components, for all the variables or for the `most` first."""
    crossed = _cross_loadings(table)
    names, shown, h2 = table.names[components], _shown(table)[:, components], table.communalities
    lines = [
        (
            str(table.fit.variables[at]),
            *("" if np.isnan(value) else fixed(value, 2) for value in shown[at]),
            *(fixed(h2[at], 2), crossed[at]),
        )
        for at in strongest(table, most).tolist()
    ]
    for line in _footer(table):
        values = line.values[components]
        cells = (percent(value, 1) if line.is_share else fixed(value, 2) for value in values)
        lines.append((line.name, *cells, "", ""))
    header = ("", *names, "h²", _("Also on"))
    if any(crossed):
        return Grid(header, lines, (0, len(header) - 1))
    return Grid(header[:-1], [line[:-1] for line in lines])


def strongest(table: LoadingsTable, most: int | None = None) -> IndexArray:
    """Give the `most` variables with the largest loadings, or all, in the table's order."""
    sizes = np.abs(table.loadings).max(axis=1)[table.order]
    return table.order[np.sort(np.argsort(-sizes, kind="stable")[:most])]


def notes(table: LoadingsTable) -> Iterator[str]:
    """Write what a reader needs under the table."""
    for key, name in table.fit.decomposition.names.items():
        if key in table.names:
            yield _("{component} is called {name!q}.", component=key, name=name)
    if table.rotation is not None:
        yield method_sentence(table.rotation)
        yield from map(str, table.rotation.notes)
    if not np.allclose(table.fit.variances, 1):
        yield _("Each loading is divided by the standard deviation of its variable.")
    if table.cutoff:
        yield _("Loadings below {cutoff:g} in size are left blank.", cutoff=table.cutoff)
    yield _("h² is the share of a variable's variance that the components hold.")
    if table.cross_loadings.any():
        yield _("The last column names the other components on which a variable loads.")
    yield _("Each alpha is that of the variables that load most on the component.")
    for component, name in enumerate(table.names):
        if (flipped := table.items(component, -1)) and table.items(component, 1):
            yield ngettext(
                "For {component}, {names!q} is reversed.",
                "For {component}, {names!q} are reversed.",
                len(flipped),
                component=name,
                names=flipped,
            )
    if (np.count_nonzero(table.keys, axis=0) < 2).any():
        yield _("A component with fewer than two such variables has no alpha.")
    if _alphas_differ(table):
        yield _(
            "The variables differ in spread. If their units differ, use the standardised alpha."
        )
    yield from map(str, table.reliability.notes)


def sheet(table: LoadingsTable, name: str) -> Sheet:
    """Make the table as an exported sheet, which a workbook formats for print."""
    order, footer, crossed = table.order, list(_footer(table)), _cross_loadings(table)
    variables = [str(table.fit.variables[at]) for at in order.tolist()]
    cells = np.vstack([_shown(table)[order], *(line.values for line in footer)])
    columns = [
        [*variables, *(line.key for line in footer)],
        *cells.T,
        np.append(table.communalities[order], [np.nan] * len(footer)),
        [crossed[at] or None for at in order.tolist()] + [None] * len(footer),
    ]
    layout = Layout(
        title(table),
        [_("Variable"), *table.names, "h²", _("Also on")],
        [(line.name, "0.0%" if line.is_share else "0.00") for line in footer],
        {(line, column + 1) for line, column in np.argwhere(table.keys[order]).tolist()},
        list(notes(table)),
    )
    return Sheet(name, ["variable", *table.names, "communality", "also_on"], columns, layout)


def _shown(table: LoadingsTable) -> FloatArray:
    return np.where(table.salient, table.loadings, np.nan)


def _cross_loadings(table: LoadingsTable) -> list[str]:
    names = np.array(table.names)
    return [", ".join(names[crossed]) for crossed in table.cross_loadings]


def _footer(table: LoadingsTable) -> Iterator[FooterLine]:
    variance, alphas = table.variance, table.reliability
    yield FooterLine("variance", _("Variance"), variance["variance"])
    yield FooterLine("proportion", _("Share of the total"), variance["proportion"], True)
    yield FooterLine("cumulative", _("Cumulative"), variance["cumulative"], True)
    yield FooterLine("alpha", _("Cronbach's alpha"), alphas.alpha)
    if _alphas_differ(table):
        yield FooterLine("standardized_alpha", _("Standardised alpha"), alphas.standardized_alpha)


def _alphas_differ(table: LoadingsTable) -> bool:
    alphas = table.reliability
    return bool((np.abs(alphas.alpha - alphas.standardized_alpha) > UNLIKE_ALPHAS).any())
