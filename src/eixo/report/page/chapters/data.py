"""The table before any component: its variables, their correlations, and their scales."""

from collections.abc import Iterator

import numpy as np

from eixo.arrays import FloatArray
from eixo.figures.correlations import Correlations, correlation_map, on_filling
from eixo.figures.pairs import can_pair, pairs
from eixo.messages import _, number
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.plots.palette import tint
from eixo.plots.picking import largest
from eixo.report.document import Bullets, Grid, fixed, percent
from eixo.report.page.analyses import Analyses
from eixo.report.page.blocks import Aside, Block, Chapter, Figure, Heading, Table
from eixo.report.parts.adequacy import Suitability
from eixo.report.parts.overview import method_of, size_of
from eixo.solvers.matrix import solve_matrix
from eixo.stats.adequacy import Adequacy, scaling_advice
from eixo.stats.filled_cells import means_and_spreads

MOST_VARIABLES, OF_MORE, PAIRS_LISTED, COMPONENTS_COMPARED = 60, 15, 10, 3
WIDEST, WIDEST_PANEL = 8.5, 1.7  # inches


def data(study: Analyses) -> Chapter:
    fit = study.fit
    body: list[Block] = [f"{size_of(fit)} {method_of(fit)}"]
    if fit.data is None:
        body.append(Aside(_("This result has no rows, so the parts that need them are left out.")))
    if fit.notes:
        body += [Heading(_("Decisions")), Bullets(list(map(str, fit.notes)))]
    body += _variables(fit)
    if study.gap_map is not None:
        body.append(Figure.of(_("Missing cells"), study.gap_map))
    guide = _(
        "Check that these are the rows and variables you meant. Each decision made for you names "
        "the option that changes it."
    )
    return Chapter("data", _("The data"), guide, body)


def correlations(study: Analyses) -> Chapter | None:
    fit, found = study.fit, study.correlations
    if len(fit.variables) < 2 or isinstance(found, Aside):
        return None
    if can_pair(fit):
        matrix = pairs(fit, inches=min(WIDEST, WIDEST_PANEL * len(fit.variables)))
        figure = Figure.of(_("Each variable against each other"), matrix)
    else:
        figure = Figure.of(_("Correlations between the variables"), correlation_map(found))
    body: list[Block] = [figure]
    if len(found.variables) == len(fit.variables):
        body += [_strongest_pairs(found), *map(Aside, on_filling(fit))]
    if isinstance(adequacy := study.adequacy, Adequacy):
        body += [Heading(_("Adequacy")), Bullets(Suitability(fit, adequacy).verdicts())]
        body += [Aside(str(note)) for note in adequacy.notes]
    elif adequacy is not None:
        body.append(adequacy)
    guide = _(
        "PCA can summarise only what the variables share. Red pairs rise together, blue pairs "
        "move in opposite directions, and pale pairs have no straight-line relation."
    )
    return Chapter("correlations", _("Correlations"), guide, body)


def scaling(study: Analyses) -> Chapter | None:
    fit, found = study.fit, study.correlations
    if len(fit.variables) < 2:
        return None
    used = (
        _("This analysis uses correlations.")
        if fit.scaled
        else _("This analysis uses covariances.")
    )
    body: list[Block] = [f"{used} {scaling_advice(fit)}"]
    whole = isinstance(found, Correlations) and len(found.variables) == len(fit.variables)
    if isinstance(found, Correlations) and whole and fit.center is not None:
        body.append(_both_matrices(fit, found.values))
    guide = _(
        "With covariances, a variable counts for as much as it varies in its own units. With "
        "correlations, all count alike. Where the two disagree, the units decide the result."
    )
    return Chapter("scaling", _("Covariance or correlation"), guide, body)


def _variables(fit: Fit) -> Iterator[Block]:
    means, std = means_and_spreads(fit)
    count, spreads = len(fit.variables), std / std.max()
    shown = np.arange(count) if count <= MOST_VARIABLES else np.sort(largest(std, OF_MORE))
    shares = spreads**2 / np.sum(spreads**2)
    rows = [
        (
            str(fit.variables[place]),
            "-" if means is None else _beside(means[place], std[place]),
            _beside(std[place], std[place]),
            percent(shares[place], 1),
        )
        for place in shown.tolist()
    ]
    header = (_("Variable"), _("Mean"), _("Std. dev."), _("Share of the raw variance"))
    yield Table(_("Variables"), Grid(header, rows))
    if len(shown) < count:
        yield Aside(
            _("Of {total:,} variables, these {count} vary most.", total=count, count=len(shown))
        )
    if fit.imputed is not None and fit.has_rows:
        yield Aside(_("Means and spreads are those of the measured cells."))
    if fit.transform is not None:
        yield Aside(_("Values are after the {name} transform.", name=fit.transform))


def _beside(value: float, spread: float) -> str:
    """To the third digit of the spread, past which a mean says nothing."""
    if not 1e-6 <= spread < 1e12:
        return number(value, "z.4g")
    return number(value, f"z,.{max(2 - int(np.floor(np.log10(spread))), 0)}f")


def _strongest_pairs(found: Correlations) -> Table:
    first, second = np.triu_indices(len(found.variables), 1)
    values = found.values[first, second]
    top = largest(np.abs(values), PAIRS_LISTED).tolist()
    rows = [(found.variables[first[n]], found.variables[second[n]], fixed(values[n])) for n in top]
    grid = Grid((_("Variable"), _("With"), _("Pearson's r")), rows, text_columns=(0, 1))
    tints = {(line, 2): tint(values[pair]) for line, pair in enumerate(top)}
    return Table(_("The most correlated pairs"), grid, tints)


def _both_matrices(fit: Fit, correlations: FloatArray) -> Table:
    weights = np.sqrt(1 if fit.column_weights is None else fit.column_weights)
    columns = [
        _leaders(fit, correlations * np.outer(weights * spreads, weights * spreads))
        for spreads in (fit.std / fit.std.max(), np.sign(fit.std))
    ]
    names = component_names(COMPONENTS_COMPARED)
    rows = [(name, *one, *other) for name, one, other in zip(names, *columns, strict=False)]
    led = _("Largest loading")
    header = ("", _("Variance, by covariances"), led, _("Variance, by correlations"), led)
    return Table(_("The first components under each matrix"), Grid(header, rows, (0, 2, 4)))


def _leaders(fit: Fit, matrix: FloatArray) -> list[tuple[str, str]]:
    """Each component's share of the variance, and the variable that weighs most on it."""
    found = solve_matrix(matrix, min(COMPONENTS_COMPARED, len(matrix)))
    leaders = np.abs(found.loadings).round(12).argmax(axis=0).tolist()
    return [
        (percent(eigenvalue / np.trace(matrix), 1), str(fit.variables[leader]))
        for eigenvalue, leader in zip(found.eigenvalues, leaders, strict=False)
    ]
