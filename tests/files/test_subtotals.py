"""Pivot tables, subtotals, limits and counts among the rows."""

import numpy as np
import pytest

from tests.files.test_researchers_files import COUNTS, SITES, X, assert_is_of, line, lines
from tests.references import quiet_pca

HEADER = "site,a,b,c,d\n"
ENDS = [0, 4, 5, 12, 20, 27, 30]  # one group has a single row


def outline(values, ends, summary, above):
    """Each group's rows, with its summary above or below them."""
    groups = []
    for number, rows in enumerate(map(slice, ends, ends[1:])):
        head = lines(summary(values[rows], axis=0, keepdims=True), [f"Region {number}"])
        members = lines(values[rows], SITES[rows])
        groups.append(head + members if above else members + head)
    return groups


@pytest.mark.parametrize("values", [X, COUNTS], ids=["decimals", "counts"])
@pytest.mark.parametrize("summary", [np.sum, np.mean])
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("has_total", [True, False])
def test_subtotals_are_left_out_whatever_their_names(saved, values, summary, above, has_total):
    total = line("Grand Total", summary(values, axis=0)) * has_total
    result = quiet_pca(saved(HEADER + "".join(outline(values, ENDS, summary, above)) + total))
    assert_is_of(result, values)
    assert "'Region 0'" in " ".join(result.notes)


def test_subtotals_may_have_subtotals(saved):
    groups = outline(X, ENDS, np.sum, True)
    north = line("North", X[:12].sum(axis=0)) + "".join(groups[:3])
    south = line("South", X[12:].sum(axis=0)) + "".join(groups[3:])
    assert_is_of(quiet_pca(saved(HEADER + north + south)), X)


def test_rounded_means_are_left_out_if_named_after_their_group(saved):
    groups = (
        lines(X[at : at + 6], SITES[at : at + 6]) + line(f"T{at} Average", X[at : at + 6].mean(0))
        for at in range(0, 30, 6)
    )
    assert_is_of(quiet_pca(saved(HEADER + "".join(groups))), X)


@pytest.mark.parametrize("times", [2, 3])
def test_repeated_rows_are_no_subtotals(saved, times):
    repeated = np.repeat(X[: 30 // times], times, axis=0)
    assert_is_of(quiet_pca(saved(HEADER + lines(repeated))), repeated)


def test_one_mixture_of_its_neighbours_is_an_observation(saved):
    table = X.copy()
    table[10] = (table[11] + table[12]).round(2)
    assert_is_of(quiet_pca(saved(HEADER + lines(table))), table)


@pytest.mark.parametrize(
    "last",
    [
        "LOD,0.05,0.01,0.1,0.04\nLOQ,0.15,0.03,0.3,0.12\n",
        "VMP (CONAMA 357),50,50,10,5\n",
        "n,30,30,30,30\n",
        line("Média", X[:26].mean(axis=0)),
    ],
)
def test_limits_counts_and_a_stale_mean_under_the_data(saved, last):
    assert_is_of(quiet_pca(saved(HEADER + lines(X) + last)), X)


@pytest.mark.parametrize("label", ["N", "Media", "Lod"])
def test_a_last_row_may_only_sound_like_a_statistic(saved, label):
    table = np.vstack([X[:29], X.max(axis=0)])
    assert_is_of(quiet_pca(saved(HEADER + lines(table, [*SITES[:29], label]))), table)
