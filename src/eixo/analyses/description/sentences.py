"""What each component contrasts, in sentences that follow from the numbers."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from eixo.analyses.description.significance import grouping_test
from eixo.analyses.overview.diagnostics import NEARLY_TIED
from eixo.analyses.supplementary import formulas as supplementary
from eixo.analyses.variables import formulas as variables
from eixo.arrays import FloatArray, IndexArray, positions
from eixo.messages import Note, note, printable
from eixo.messages.wording import Abridged
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.projection import scores

NOTABLE = 0.4  # the smallest correlation that a sentence mentions
SIGNIFICANT = 0.05
NAMED_ON_EACH_SIDE, ROWS_AT_EACH_END = 4, 3


@dataclass(frozen=True, eq=False)
class Ends:
    """The positions of each component's most extreme rows, with the farthest first."""

    highest: IndexArray
    lowest: IndexArray


def readings(fit: Fit, count: int) -> list[Note]:
    """Write one sentence for each of the first components, without reading the rows."""
    correlations = variables.correlations(with_components(fit, count))
    return [_contrast(fit, component, column) for component, column in enumerate(correlations.T)]


def sentences(fit: Fit) -> list[list[Note]]:
    """Describe each kept component by its variables, its ties and the rows at its ends."""
    correlations = variables.correlations(fit)
    said = [[reading] for reading in readings(fit, fit.n_components)]
    for component, notes in enumerate(said):
        notes.append(_strength(fit, correlations[:, component]))
        notes.extend(_tie(fit, component))
        notes.extend(_supplements(fit, component))
    if fit.data is not None:
        labels, rows = fit.data.labels, ends(fit)
        for notes, highest, lowest in zip(said, rows.highest, rows.lowest, strict=True):
            notes.append(
                note(
                    "At its high end: {highest!q}. At its low end: {lowest!q}.",
                    highest=labels.texts(highest),
                    lowest=labels.texts(lowest),
                )
            )
    return said


def ends(fit: Fit) -> Ends:
    """Find the highest and lowest fitted rows, ignoring those that were mostly imputed."""
    assert fit.data is not None
    rows = np.setdiff1d(
        positions(fit.data.fitted, fit.data.table.n_rows), fit.data.mostly_missing, True
    )
    count = min(ROWS_AT_EACH_END, len(rows) // 2)
    highest, lowest = np.empty((2, fit.n_components, count), dtype=np.intp)
    for component, column in enumerate(scores(fit).T):
        fitted = column[rows]
        highest[component], lowest[component] = _largest(fitted, count), _largest(-fitted, count)
    return Ends(rows[highest], rows[lowest])


def _largest(values: FloatArray, count: int) -> IndexArray:
    """Return the positions of the largest values, in decreasing order."""
    if len(values) <= count:
        return np.argsort(-values, kind="stable")
    candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def _contrast(fit: Fit, component: int, correlations: FloatArray) -> Note:
    def naming(strengths: FloatArray, total: int) -> Abridged:
        first = _largest(strengths.round(12), min(total, NAMED_ON_EACH_SIDE)) if total else ()
        named = (_named(fit.display_names[place], correlations[place]) for place in first)
        return Abridged(tuple(named), total)

    rising = naming(correlations, int(np.sum(correlations >= NOTABLE)))
    falling = naming(-correlations, int(np.sum(correlations <= -NOTABLE)))
    name = f"PC{component + 1}"
    if given := fit.decomposition.names.get(name):
        name += f" '{printable(given)}'"
    values = {"component": name, "share": fit.spectrum[component] / fit.total_variance}
    if rising.total and falling.total:
        return note(
            "{component} ({share:.1%} of the variance) is a contrast: it rises with {rising}, and "
            "falls with {falling}.",
            rising=rising,
            falling=falling,
            **values,
        )
    if rising.total:
        return note(
            "{component} ({share:.1%} of the variance) rises with {rising}.",
            rising=rising,
            **values,
        )
    if falling.total:
        return note(
            "{component} ({share:.1%} of the variance) falls with {falling}.",
            falling=falling,
            **values,
        )
    return note(
        "{component} ({share:.1%} of the variance) follows no variable closely, the closest being "
        "{closest}.",
        closest=naming(np.abs(correlations), min(len(correlations), 2)),
        **values,
    )


def _strength(fit: Fit, correlations: FloatArray) -> Note:
    closest = int(np.abs(correlations).round(12).argmax())
    return note(
        "It holds {share:.0%} of the variance of {name!q}, the variable that it represents best.",
        share=float(correlations[closest] ** 2),
        name=fit.variables[closest],
    )


def _tie(fit: Fit, component: int) -> Iterator[Note]:
    neighbours = [
        f"PC{other + 1}"
        for other in (component - 1, component + 1)
        if 0 <= other < len(fit.spectrum)
        and fit.spectrum[max(component, other)]
        >= fit.spectrum[min(component, other)] * (1 - NEARLY_TIED)
    ]
    if neighbours:
        yield note("It is nearly tied with {others}, so read them together.", others=neighbours)


def _supplements(fit: Fit, component: int) -> Iterator[Note]:
    related = [(one.name, one.correlations[component]) for one in supplementary.correlated(fit)]
    related.sort(key=lambda pair: -abs(pair[1]))
    if named := [_named(name, r) for name, r in related if abs(r) >= NOTABLE]:
        yield note("Among the supplementary variables, it correlates with {names}.", names=named)
    for column in supplementary.grouped(fit):
        if grouping_test(column).p_values[component] < SIGNIFICANT:
            means = column.coordinates[:, component]
            yield note(
                "The groups of {name!q} differ along it (eta² = {eta2:.2f}), from {lowest!q}, the "
                "lowest on average, to {highest!q}.",
                name=column.name,
                eta2=float(column.eta2[component]),
                lowest=column.levels[int(means.argmin())],
                highest=column.levels[int(means.argmax())],
            )


def _named(name: Hashable, correlation: float) -> Note:
    return note("{name!q} ({r:z.2f})", name=name, r=float(correlation))
