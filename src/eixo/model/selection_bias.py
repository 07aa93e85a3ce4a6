"""Refuse to drop the incomplete rows when that would bias the result.

Two things must both hold: the incomplete rows differ from the complete ones beyond any chance, in
the cells that they have, and that difference changes the covariances by much.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.arrays import FloatArray, IndexArray, positions
from eixo.messages import InputError, Option, _
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.fit import Fit
from eixo.tables.table import Names

FEWEST_LEFT_OUT = 0.05  # a share of the rows
CHANCE = 1e-5  # the significance level: how often gaps at random pass for selective ones
MATERIAL = 0.15  # the change of the matrix, as a share of its first eigenvalue
SAMPLED_ROWS, SAMPLED_VARIABLES = 20_000, 100
CUTS = (-1, 0, 1)  # they cut a standardised variable into four classes


@dataclass(frozen=True)
class Comparison:
    """The sums over the complete rows and over the incomplete rows. Those of chunks add up."""

    classes: FloatArray  # 2 × classes × variables: how many cells are in each
    pairs: FloatArray  # 2 × (Σw, Σwx, Σwx², Σwxy) × variables × variables, where both are known

    def __add__(self, other: "Comparison") -> "Comparison":
        return Comparison(self.classes + other.classes, self.pairs + other.pairs)


def refuse_selective_gaps(fit: Fit, excluded: ExcludedRows, names: Names) -> None:
    """Raise an error if dropping the incomplete rows would bias the fit.

    `names` are the names of the columns that `excluded` counts.
    """
    n_incomplete = excluded.partial.count
    n_rows = (fit.n_rows or 0) + n_incomplete
    if n_incomplete < FEWEST_LEFT_OUT * n_rows:
        return
    varying = np.flatnonzero(fit.variances)
    columns = varying[:: -(-len(varying) // SAMPLED_VARIABLES)]
    work = partial(_compare, columns, -(-n_rows // SAMPLED_ROWS))
    found = fit.rows.total(fit, work, _("Comparing the incomplete rows"))

    evidence = _p_values(found.classes)
    if 2 * len(columns) * evidence.min() > CHANCE:
        return
    factors = np.sqrt(fit.variances[columns])
    complete, whole = (
        _dispersion(sums, fit.standardisation.scaled) * np.outer(factors, factors)
        for sums in (found.pairs[0], found.pairs.sum(axis=0))
    )
    change = np.linalg.norm(whole - complete, 2) / np.linalg.norm(complete, 2)
    if change > MATERIAL:
        raise InputError(
            _(
                "Leaving out the {count:,} of {n_rows:,} rows that have missing cells would change "
                "the answer: they differ from the complete rows, most of all in {name!q}. Most "
                "gaps are in {columns!q}. Fill the gaps with {impute}, leave those columns out "
                "with {exclude}, or analyse the complete rows alone with {complete}.",
                count=n_incomplete,
                n_rows=n_rows,
                name=fit.variables[int(columns[evidence.argmin()])],
                columns=[names[column] for column in excluded.emptiest_columns().tolist()],
                impute=Option("missing", "impute"),
                exclude=Option("exclude"),
                complete=Option("missing", "complete"),
            )
        )


def _compare(columns: IndexArray, step: int, fit: Fit) -> Comparison:
    data, center = fit.require_data(_("scores")), fit.require_center(_("scores"))
    weights = np.ones(data.table.n_rows) if data.all_weights is None else data.all_weights
    incomplete = np.setdiff1d(data.incomplete, data.supplementary_rows)
    classes, pairs = [], []
    for group in (positions(data.fitted, data.table.n_rows), incomplete[weights[incomplete] > 0]):
        rows = group[::step]
        table = (data.blocks.read(rows, columns) - center[columns]) / fit.standardisation.std[
            columns
        ]
        known, values = ~np.isnan(table), np.nan_to_num(table)
        ranks = np.searchsorted(CUTS, values)
        classes.append([np.sum(known & (ranks == rank), axis=0) for rank in range(len(CUTS) + 1)])
        powers = [known * weights[rows, None] * values**power for power in range(3)]
        pairs.append([*(one.T @ known for one in powers), powers[1].T @ values])
    return Comparison(np.array(classes, dtype=np.float64), np.array(pairs))


def _p_values(counts: FloatArray) -> FloatArray:
    """Bound the smaller of two p-values for each variable: one for a shift, one for any change.

    They are Cochran and Armitage's test for trend and the G test, of completeness against class.
    """
    sizes, n_rows = counts.sum(axis=1), counts.sum(axis=(0, 1)).clip(1)
    shares = counts.sum(axis=0) / n_rows
    ranks = np.arange(len(shares))[:, None] - np.arange(len(shares)) @ shares
    # The variance has a floor, or a few rows would decide for a variable nearly all in one class.
    variance = np.sum(shares * ranks**2, axis=0).clip(0.5) * sizes.prod(axis=0).clip(1) / n_rows
    trend = np.sum(counts[1] * ranks, axis=0) ** 2 / variance
    ratios = np.divide(counts, shares * sizes[:, None], out=np.ones_like(counts), where=counts > 0)
    g2 = 2 * np.sum(counts * np.log(ratios), axis=(0, 1)).clip(0)
    # These are upper bounds on the tails of χ² with one and with three degrees of freedom.
    tails = np.exp(-trend / 2) / np.sqrt(1 + trend), np.exp(-g2 / 2) * np.sqrt(1 + g2)
    return np.asarray(np.minimum(*tails))


def _dispersion(sums: FloatArray, scaled: bool) -> FloatArray:
    """Return the pairwise covariances or correlations, each from the rows that have both values."""
    means, squares, products = sums[1:] / sums[0].clip(1e-300)
    covariances, std = products - means * means.T, np.sqrt((squares - means**2).clip(1e-12))
    return np.asarray(covariances / (std * std.T) if scaled else covariances)
