"""The chapters on the correlations, and on the choice between them and covariances."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.adequacy.formulas import scaling_advice
from eixo.analyses.common.page import Page, unless_refused
from eixo.analyses.correlations.heat_map import (
    Correlations,
    correlation_map,
    correlations,
    imputation_caption,
)
from eixo.analyses.correlations.pairs import can_pair, pairs
from eixo.arrays import FloatArray
from eixo.document.blocks import Aside, Block, Chapter, Figure, PageItem, Table
from eixo.document.sections import Grid, fixed, percent
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.plots.palette import tint
from eixo.plots.picking import largest
from eixo.solvers.matrix import solve_matrix

WIDEST, WIDEST_PANEL = 8.5, 1.7  # inches
PAIRS_LISTED, COMPONENTS_COMPARED = 10, 3


def items(page: Page) -> Iterator[PageItem]:
    if len(page.fit.variables) > 1:
        found = unless_refused(lambda: correlations(page.fit))
        if not isinstance(found, Aside):
            yield _correlations(page.fit, found)
        yield _scaling(page.fit, found)


def _correlations(fit: Fit, found: Correlations) -> Chapter:
    if can_pair(fit):
        matrix = pairs(fit, inches=min(WIDEST, WIDEST_PANEL * len(fit.variables)))
        figure = Figure.of(_("Each variable against each other"), matrix)
    else:
        figure = Figure.of(_("Correlations between the variables"), correlation_map(found))
    body: list[Block] = [figure]
    if len(found.variables) == len(fit.variables):
        body += [_strongest_pairs(found), *map(Aside, imputation_caption(fit))]
    guide = _(
        "PCA can summarise only what the variables share. Red pairs rise together, blue pairs "
        "move in opposite directions, and pale pairs have no straight-line relation."
    )
    return Chapter("correlations", _("Correlations"), guide, body)


def _scaling(fit: Fit, found: Correlations | Aside) -> Chapter:
    used = (
        _("This analysis uses correlations.")
        if fit.standardisation.scaled
        else _("This analysis uses covariances.")
    )
    body: list[Block] = [f"{used} {scaling_advice(fit)}"]
    whole = isinstance(found, Correlations) and len(found.variables) == len(fit.variables)
    if isinstance(found, Correlations) and whole and fit.standardisation.center is not None:
        body.append(_both_matrices(fit, found.values))
    guide = _(
        "With covariances, a variable counts for as much as it varies in its own units. With "
        "correlations, all count alike. Where the two disagree, the units decide the result."
    )
    return Chapter("scaling", _("Covariance or correlation"), guide, body)


def _strongest_pairs(found: Correlations) -> Table:
    first, second = np.triu_indices(len(found.variables), 1)
    values = found.values[first, second]
    top = largest(np.abs(values), PAIRS_LISTED).tolist()
    rows = [(found.variables[first[n]], found.variables[second[n]], fixed(values[n])) for n in top]
    grid = Grid((_("Variable"), _("With"), _("Pearson's r")), rows, text_columns=(0, 1))
    tints = {(line, 2): tint(values[pair]) for line, pair in enumerate(top)}
    return Table(_("The most correlated pairs"), grid, tints)


def _both_matrices(fit: Fit, correlations: FloatArray) -> Table:
    """Compare the first components of the covariance matrix and of the correlation matrix."""
    std, column_weights = fit.standardisation.std, fit.standardisation.column_weights
    weights = np.sqrt(1 if column_weights is None else column_weights)
    columns = [
        _leaders(fit, correlations * np.outer(weights * spreads, weights * spreads))
        for spreads in (std / std.max(), np.sign(std))
    ]
    names = component_names(COMPONENTS_COMPARED)
    rows = [(name, *one, *other) for name, one, other in zip(names, *columns, strict=False)]
    led = _("Largest loading")
    header = ("", _("Variance, by covariances"), led, _("Variance, by correlations"), led)
    return Table(_("The first components under each matrix"), Grid(header, rows, (0, 2, 4)))


def _leaders(fit: Fit, matrix: FloatArray) -> list[tuple[str, str]]:
    """List each component's share of the variance, and the variable with its largest loading."""
    found = solve_matrix(matrix, min(COMPONENTS_COMPARED, len(matrix)))
    leaders = np.abs(found.loadings).round(12).argmax(axis=0).tolist()
    return [
        (percent(eigenvalue / np.trace(matrix), 1), str(fit.variables[leader]))
        for eigenvalue, leader in zip(found.eigenvalues, leaders, strict=False)
    ]
