"""The index of a row is a weighted sum of its scores, rescaled to run from 0 to 1."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from eixo.analyses.orientation.formulas import (
    column_and_sign,
    least_correlation,
    wished_correlations,
)
from eixo.analyses.variables.formulas import correlations
from eixo.arrays import NOTHING, AnyArray, FloatArray, IndexArray, positions
from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.model.components import with_components
from eixo.model.derived import DerivedModel, whole_numbers
from eixo.model.fit import Fit, no_rows_for
from eixo.model.frames import component_names
from eixo.model.projection import coordinates_on
from eixo.options import whole_number
from eixo.solvers.passes import row_blocks

GROUPS, MOST_GROUPS, ROWS_AT_EACH_END = 5, 1000, 5
TIED_DECIMALS = 10  # of the index; rows that differ by less differ only by rounding
WEAK = 0.3
KEY = "index"


@dataclass(frozen=True, eq=False)
class Composite:
    fit: Fit  # it holds the model, under `KEY`
    rises_with: Hashable
    sign: int  # -1 if the index falls with that column
    correlation: float  # of the index with that column, times `sign`
    doubtful: list[str]  # the components that are too weakly related to it to be turned by it
    mix: FloatArray  # the signed weight of each component's score
    values: FloatArray  # of the active rows that have scores, in the table's order
    shares: FloatArray  # of the weight, in each group
    counts: IndexArray
    means: FloatArray  # groups × variables, of the measured cells in their own units
    highest: list[tuple[str, float]]  # the label and the index of each row
    lowest: list[tuple[str, float]]

    @property
    def model(self) -> DerivedModel:
        return self.fit.derived[KEY]

    @property
    def cuts(self) -> FloatArray:
        return self.model.arrays["cuts"]

    @property
    def share_of_variance(self) -> float:
        return float(self.fit.spectrum[: len(self.mix)].sum() / self.fit.total_variance)

    @property
    def notes(self) -> Iterator[Note]:
        if self.correlation < WEAK:
            closest = np.abs(correlations(self.fit)[:, 0]).argmax()
            yield note(
                "The index is only weakly related to {name!q} (correlation {r:.2f}). It follows "
                "{closest!q} more closely: check that it measures what you mean.",
                name=self.rises_with,
                r=self.sign * self.correlation,
                closest=self.fit.variables[int(closest)],
            ).as_warning()
        if self.doubtful:
            yield note(
                "{name!q} is too weakly related to {components} to set a direction, so the index "
                "may point the wrong way there. Choose it with {option}, or use fewer components.",
                name=self.rises_with,
                components=self.doubtful,
                option=Option("orient"),
            ).as_warning()
        if not len(self.values):
            return
        if empty := int(np.sum(self.counts == 0)):
            yield counted_note(
                "Many rows are tied, and they stay together, so {count:,} group is empty.",
                "Many rows are tied, and they stay together, so {count:,} groups are empty.",
                empty,
            ).as_warning()
        elif np.ptp(self.shares) > 0.25 / len(self.shares) + 2 / len(self.values):
            yield note("Tied or heavy rows stay whole, so the groups are not of equal weight.")


def composite(
    fit: Fit,
    rises_with: Hashable,
    groups: int = GROUPS,
    n_components: int = 1,
    option: str = "index",
) -> Composite:
    """Make the index. `option` is the name that a message gives to `rises_with`."""
    groups, count = whole_number("groups", groups, 2), whole_number("n_components", n_components, 1)
    if not fit.rows.exist:
        return _saved(fit, rises_with, groups, count)
    if rises_with is None:
        raise InputError(
            _(
                "Give the column that the index should rise with, as {option}.",
                option=Option(option),
            )
        )
    if count > len(fit.spectrum) and fit.decomposition.complete:
        raise InputError(
            _(
                "The index can have up to {most:,} components, not {count:,}.",
                most=len(fit.spectrum),
                count=count,
            )
        )
    leading, (name, sign) = with_components(fit, count), column_and_sign(fit, rises_with)
    found = wished_correlations(leading, rises_with, option)
    signs = np.where(found < 0, -1.0, 1.0)
    # A later component keeps the direction that the user gave it.
    chosen = {key.strip().upper() for key in fit.provenance.options.get("orient", ())} - {"PC1"}
    is_chosen = np.isin(component_names(count), list(chosen))
    mix = np.where(is_chosen, 1, signs) * leading.eigenvalues / leading.eigenvalues.sum()
    spreads, axis = mix * np.sqrt(leading.eigenvalues), (leading.loadings @ mix)[:, None]
    is_doubtful = ~is_chosen & (np.abs(found) < least_correlation(fit))

    raw, weights, ends = _measure(fit, axis)
    if groups > min(len(raw), MOST_GROUPS):
        raise InputError(
            _(
                "An index of {n:,} rows cannot have {groups:,} groups. Ask for {most:,} at most.",
                n=len(raw),
                groups=groups,
                most=min(len(raw), MOST_GROUPS),
            )
        )
    low, span = raw.min(), np.ptp(raw)
    values = (raw - low) / span
    arrays = {"intercept": np.array([-low / span]), "cuts": _cuts(values, weights, groups)}
    fit = fit.with_derived(
        KEY, DerivedModel(axis / span, arrays, {"rises_with": str(rises_with), "mix": mix.tolist()})
    )

    members = np.searchsorted(arrays["cuts"], values)
    sums = fit.rows.total(fit, _sums_by_group, _("Going through the rows"))
    ranked = sorted(((label, (value - low) / span) for label, value in ends), key=lambda x: -x[1])
    shown = min(ROWS_AT_EACH_END, len(ranked) // 2)
    return Composite(
        fit,
        name,
        sign,
        float(found @ spreads / np.linalg.norm(spreads)),
        list(compress(component_names(count), is_doubtful)),
        mix,
        values,
        np.bincount(members, weights, groups) / weights.sum(),
        np.bincount(members, minlength=groups),
        np.divide(sums[0], sums[1], out=np.full_like(sums[0], np.nan), where=sums[1] > 0),
        ranked[:shown],
        ranked[::-1][:shown],
    )


def placed(model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
    """The index and the group of any rows. A new row can lie below 0 or above 1."""
    values = coordinates[:, 0] + model.arrays["intercept"][0]
    for end in (0, 1):
        values[np.abs(values - end) < 10.0**-TIED_DECIMALS] = end
    groups = np.searchsorted(model.arrays["cuts"], values) + 1
    return {"index": values, "index_group": whole_numbers(groups, np.isnan(values))}


def own_rows(fit: Fit) -> dict[str, AnyArray]:
    """`placed`, for every row of the fit's table."""
    return placed(fit.derived[KEY], coordinates_on(fit, fit.derived[KEY].axes))


def _saved(fit: Fit, rises_with: Hashable, groups: int, count: int) -> Composite:
    """Give a model's own index. It has none of the rows, so no other can be made."""
    if (model := fit.derived.get(KEY)) is not None:
        wish, mix = model.facts["rises_with"], np.array(model.facts["mix"], dtype=np.float64)
        own = (wish, len(model.arrays["cuts"]) + 1, len(mix))
        if (rises_with, groups, count) in (own, (wish, GROUPS, 1), (None, GROUPS, 1)):
            none = np.empty(0)
            return Composite(
                fit, *column_and_sign(fit, wish), 1, [], mix, none, none, NOTHING, none, [], []
            )
    raise no_rows_for(_("an index"))


def _cuts(values: FloatArray, weights: FloatArray, groups: int) -> FloatArray:
    """Put each run of tied rows in the group that holds its middle, and cut halfway between."""
    distinct, run = np.unique(values.round(TIED_DECIMALS), return_inverse=True)
    sizes = np.bincount(run, weights)
    middles = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    firsts = np.searchsorted(middles, np.arange(1, groups) / groups + 1e-12)
    padded = np.concatenate([[-1e-6], distinct, [1 + 1e-6]])
    return np.asarray((padded[firsts] + padded[firsts + 1]) / 2)


def _measure(fit: Fit, axis: FloatArray) -> tuple[FloatArray, FloatArray, list[tuple[str, float]]]:
    """The unscaled index and the weight of each active row, and the labelled rows at its ends."""
    values, weights, ends = [], [], []
    for (some, their, extreme), shift in fit.rows.each(fit, partial(_of_some_rows, axis)):
        values.append(some)
        weights.append(their)
        ends += [(key if isinstance(key, str) else str(key + shift), x) for key, x in extreme]
    return np.concatenate(values), np.concatenate(weights), ends


def _of_some_rows(
    axis: FloatArray, fit: Fit
) -> tuple[FloatArray, FloatArray, list[tuple[str | int, float]]]:
    data, values = fit.require_data(_("an index")), coordinates_on(fit, axis)[:, 0]
    rows = positions(data.active, len(values))
    rows = rows[~np.isnan(values[rows])]
    weights = np.ones(len(rows)) if data.all_weights is None else data.all_weights[rows]
    named = np.setdiff1d(rows, data.mostly_missing, assume_unique=True)
    named = named[np.argsort(values[named], kind="stable")]
    named = np.union1d(named[:ROWS_AT_EACH_END], named[-ROWS_AT_EACH_END:])
    keys = (
        data.labels.cells(named).tolist() if data.labels.are_numbers else data.labels.texts(named)
    )
    return values[rows], weights, list(zip(keys, values[named].tolist(), strict=True))


def _sums_by_group(fit: Fit) -> FloatArray:
    """For each group and variable, the weighted sum of the measured cells, and their weight."""
    data, values = fit.require_data(_("an index")), own_rows(fit)["index"]
    cuts = fit.derived[KEY].arrays["cuts"]
    weights = np.zeros(len(values))
    weights[data.active] = 1 if data.all_weights is None else data.all_weights[data.active]
    weights[np.isnan(values)] = 0
    table = data.table.numbers(data.table.locate(fit.variables, "columns"))
    sums = np.zeros((2, len(cuts) + 1, len(fit.variables)))
    for rows in row_blocks((len(values), max(sums.shape[1:]))):
        block = np.asarray(table.read(rows), dtype=np.float64)
        members = np.searchsorted(cuts, values[rows]) == np.arange(len(cuts) + 1)[:, None]
        sums += members * weights[rows] @ np.array([np.nan_to_num(block), ~np.isnan(block)])
    return sums
