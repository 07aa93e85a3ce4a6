"""The answer of a retention rule, and the reasons why a rule may not apply."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import Note, Option, note
from eixo.model.fit import Fit

# An eigenvalue equal to its threshold but for rounding is not above it.
ROUNDING = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class Verdict:
    count: int | None  # None where the rule does not apply, and then a note says why
    notes: tuple[Note, ...] = ()
    curve: FloatArray | None = None  # what each eigenvalue had to exceed
    criterion: FloatArray | None = None  # for 0, 1, 2, ... components; the least wins


def not_applicable(reason: Note) -> Verdict:
    return Verdict(None, (reason,))


def leading_above(eigenvalues: FloatArray, curve: FloatArray | float) -> int:
    """Count the eigenvalues that exceed the curve, up to the first that does not."""
    return int(np.logical_and.accumulate(eigenvalues > curve * ROUNDING).sum())


def keep_above(fit: Fit, curve: FloatArray, *notes: Note) -> Verdict:
    """Keep the leading components whose eigenvalues exceed the curve."""
    curve = extended_curve(fit.spectrum, curve)
    count = leading_above(fit.spectrum, curve)
    if count == len(fit.spectrum) and not fit.decomposition.complete:
        return Verdict(None, (needs_more_eigenvalues(fit),), curve)
    return Verdict(count, notes, curve)


def extended_curve(spectrum: FloatArray, curve: FloatArray) -> FloatArray:
    """Give the curve one point for each eigenvalue, repeating its last value if it is short."""
    return curve[np.minimum(np.arange(len(spectrum)), len(curve) - 1)]


def needs_more_eigenvalues(fit: Fit) -> Note:
    return note(
        "It needs eigenvalues past PC{last}, the last one computed. Fit without {option}.",
        last=len(fit.spectrum),
        option=Option("n_components"),
    )


def needs_row_count() -> Note:
    return note(
        "It needs the number of rows behind the matrix. Give it with {option}.",
        option=Option("n_rows"),
    )


def needs_rows() -> Note:
    return note("It needs the rows of the table, and a matrix or a saved model has none.")


def too_slow(rule: str) -> Note:
    return note(
        "It would be slow on a table of this size. {option} runs it all the same.",
        option=Option("n_components", rule),
    )
