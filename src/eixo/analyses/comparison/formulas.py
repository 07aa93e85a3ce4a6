"""Compare groups of rows on the table as analysed: all of them together, and then in pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.analyses.comparison.dispersion import Dispersion, dispersion_test
from eixo.analyses.comparison.groups import GroupedRows, grouped_rows
from eixo.analyses.comparison.permanova import Permanova, permanova
from eixo.arrays import FloatArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.options import whole_number

DRAWS = 999
SIGNIFICANT = 0.05
MOST_PAIRED = 30  # groups, which make 435 pairs


@dataclass(frozen=True, eq=False)
class Pairs:
    """A PERMANOVA of each two groups, on their rows alone. Each array has an entry for a pair."""

    names: list[tuple[str, str]]
    r2: FloatArray
    f: FloatArray
    p_value: FloatArray
    p_holm: FloatArray


@dataclass(frozen=True, eq=False)
class Comparison:
    """The test of all groups. The dispersions and the pairs are tested when first asked for."""

    groups: GroupedRows
    test: Permanova
    draws: int
    seed: int
    draws_option: str  # the name by which the caller sets `draws`

    @cached_property
    def dispersion(self) -> Dispersion:
        groups = self.groups
        return dispersion_test(groups.table, groups.measured, groups.design, self.draws, self.seed)

    @property
    def has_pairs(self) -> bool:
        return len(self.groups.levels) <= MOST_PAIRED

    @cached_property
    def pairs(self) -> Pairs:
        if not self.has_pairs:
            raise InputError(str(self._too_many_pairs()))
        levels = self.groups.levels
        tests = [self._of_pair(pair) for pair in combinations(range(len(levels)), 2)]
        r2, f, p_values = np.array([(test.r2, test.f, test.p_value) for test in tests]).T
        return Pairs(list(combinations(levels, 2)), r2, f, p_values, holm(p_values))

    @property
    def notes(self) -> tuple[Note, ...]:
        return (
            *self.groups.notes,
            *self._notes_on_the_rows(),
            *self._notes_on_the_draws(),
            *self._notes_on_the_sizes(),
        )

    def _of_pair(self, pair: tuple[int, int]) -> Permanova:
        design = self.groups.design
        if len(design.sizes) == 2:
            return self.test
        rows = np.flatnonzero(np.isin(design.labels, pair))
        return permanova(self.groups.table[rows], design.of_rows(rows), self.draws, self.seed)

    def _notes_on_the_rows(self) -> Iterator[Note]:
        if (blocks := self.groups.block_name) is not None:
            yield note("Rows were permuted within the blocks of {name!q}.", name=blocks)
        if self.groups.design.in_time:
            yield note(
                "The rows are in order of time, so consecutive rows of a group were moved "
                "together. A trend also makes early and late rows differ, and the test cannot "
                "tell it from an effect of the groups."
            )
        if self.groups.measured is not None:
            yield note(
                "The imputed cells count in the PERMANOVA. The dispersions come from the measured "
                "cells alone."
            )
        if self.groups.fit.provenance.robust:
            yield note(
                "Only the rows that {option} kept are used, and that choice is taken as given.",
                option=Option("robust", True),
            )

    def _notes_on_the_draws(self) -> Iterator[Note]:
        if self.test.smallest_p_value > SIGNIFICANT:
            yield note(
                "The rows can be permuted in so few ways that the p-value cannot be below about "
                "{p:.2f}, however much the groups differ.",
                p=self.test.smallest_p_value,
            )
        count = len(self.groups.levels) * (len(self.groups.levels) - 1) // 2
        if not self.has_pairs:
            yield self._too_many_pairs()
        elif count / (self.draws + 1) > SIGNIFICANT:
            yield note(
                "With {count:,} pairs, {draws:,} permutations are too few for any pair to reach "
                "0.05 after Holm's correction. Give {option}.",
                count=count,
                draws=self.draws,
                option=Option(self.draws_option, 100 * count - 1),
            )

    def _notes_on_the_sizes(self) -> Iterator[Note]:
        sizes = self.groups.design.sizes
        if 1 / sizes.min() - 1 / sizes.max() > 0.1:  # their distances then differ by over 5%
            yield note(
                "Rows lie nearer to the centroid of a small group. The p-value of the dispersions "
                "allows for that, but their F and the distances do not."
            )

    def _too_many_pairs(self) -> Note:
        return note(
            "Pairs are tested for up to {most} groups, and {name!q} has {count:,}. Merge groups to "
            "test their pairs.",
            most=MOST_PAIRED,
            name=self.groups.name,
            count=len(self.groups.levels),
        )


def compare_groups(
    fit: Fit,
    by: object,
    draws: int = DRAWS,
    blocks: object = None,
    seed: int = SEED,
    option: str = "by",
) -> Comparison:
    """Test whether the groups differ. `option` is the name that a message gives to `by`."""
    draws = whole_number("draws", draws, FEWEST_DRAWS)
    groups = grouped_rows(fit, by, blocks, option)
    test = permanova(groups.table, groups.design, draws, seed)
    if not test.total:
        raise InputError(
            _("The rows that have a value of {name!q} are all equal.", name=groups.name)
        )
    return Comparison(groups, test, draws, seed, "draws" if option == "by" else "compare_draws")


def holm(p_values: FloatArray) -> FloatArray:
    """Correct p-values for their number, by Holm's step-down method. NaN is not counted."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)
