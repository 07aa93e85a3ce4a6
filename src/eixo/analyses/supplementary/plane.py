"""Test each supplementary column against the plane of two components, as vegan's `envfit` does."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.analyses.comparison.groups import fitted_rows
from eixo.analyses.comparison.permanova import permanova
from eixo.analyses.comparison.permutations import Design, permutation_p_values
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores
from eixo.model.settings import SEED
from eixo.model.supplements import Measure
from eixo.options import whole_number

DRAWS = 999
FEWEST_ROWS = 4  # a plane fits any three rows exactly


@dataclass(frozen=True, eq=False)
class PlaneFit:
    """The tests on a plane. Each array has an entry for each column, NaN if it has no test."""

    components: list[str]
    names: list[Hashable]
    r2: FloatArray
    p_value: FloatArray
    draws: int
    notes: tuple[Note, ...]


def fit_to_plane(
    fit: Fit, components: Sequence[object], draws: int = DRAWS, seed: int = SEED
) -> PlaneFit:
    """Regress each numeric column on two scores, and compare the categories of the others."""
    draws, axes = whole_number("draws", draws, FEWEST_DRAWS), _positions(components)
    data = fit.rows.whole(_("tests"))
    if max(axes) >= fit.n_components:
        if fit.decomposition.complete and max(axes) >= len(fit.spectrum):
            raise InputError(
                _(
                    "There is no {name}: the last component is {last}.",
                    name=component_names(max(axes) + 1)[-1],
                    last=component_names(len(fit.spectrum))[-1],
                )
            )
        fit = with_components(fit, max(axes) + 1)
    rows, weights, in_time = fitted_rows(fit, data)
    points = scores(fit if data is fit.data else fit.with_data(data))[:, axes][rows]
    found = np.full((len(data.supplements), 2), np.nan)
    for line, column in zip(found, data.supplements, strict=True):
        is_numeric = isinstance(column, Measure)
        values = column.values[rows] if isinstance(column, Measure) else column.codes[rows]
        known = np.flatnonzero(~np.isnan(values) if is_numeric else values >= 0)
        if len(known) < FEWEST_ROWS or np.ptp(values[known]) == 0:
            continue
        # A numeric column counts as one group, so a permutation in time order only shifts it.
        labels = np.zeros(len(rows), np.intp) if is_numeric else values.astype(np.intp)
        design = Design(labels, weights, None, in_time).of_rows(known)
        if is_numeric:
            line[:] = _regression(values[known].astype(float), points[known], design, draws, seed)
        elif design.sizes.max() > 1:
            test = permanova(points[known], design, draws, seed)
            line[:] = test.r2, test.p_value

    notes, names = [], [column.name for column in data.supplements]
    if untested := [name for name, line in zip(names, found, strict=True) if np.isnan(line[1])]:
        notes.append(
            note(
                "There is no test of {names!q}. A column needs {least} rows with a value, and "
                "must vary. Categories must repeat.",
                names=untested,
                least=FEWEST_ROWS,
            )
        )
    if in_time:
        notes.append(
            note(
                "The rows are in order of time, so neighbours were moved together. Any two "
                "columns with a trend still seem related."
            )
        )
    chosen = [component_names(max(axes) + 1)[axis] for axis in axes]
    return PlaneFit(chosen, names, found[:, 0], found[:, 1], draws, tuple(notes))


def _positions(components: Sequence[object]) -> list[int]:
    typed = [str(one).strip().upper().removeprefix("PC") for one in components]
    numbers = [int(one) for one in typed if one.isdecimal() and len(one) < 7]
    if len(typed) != 2 or len(set(numbers) - {0}) != 2:
        raise InputError(
            _(
                "{value!q} is not a plane. Give two different components, such as 1 and 2.",
                value=",".join(map(str, components)),
            )
        )
    return [number - 1 for number in numbers]


def _regression(
    values: FloatArray, points: FloatArray, design: Design, draws: int, seed: int
) -> tuple[float, float]:
    """Give the R² of a column on the two scores, and its p-value."""
    values = values - values.mean()
    values /= np.abs(values).max()
    points = points - points.mean(axis=0)
    points /= np.abs(points).max(axis=0).clip(1e-300)
    terms = np.column_stack([np.ones(len(points)), points])
    products = (terms[:, :, None] * terms[:, None]).reshape(len(terms), -1)

    def r2(orders: IndexArray, weights: FloatArray | None) -> FloatArray:
        moved = values[orders]
        weights = np.ones((1, len(values))) if weights is None else weights
        moved -= (np.vecdot(weights, moved) / weights.sum(axis=1))[:, None]
        cross = (weights * moved) @ terms
        inverse = np.linalg.pinv((weights @ products).reshape(-1, 3, 3), 1e-12, hermitian=True)
        explained = np.vecdot(cross, (inverse @ cross[..., None])[..., 0])
        return np.asarray(explained / np.vecdot(weights * moved, moved))[:, None]

    weights = None if design.weights is None else design.weights[None]
    observed = r2(np.arange(len(values))[None], weights).clip(0, 1).item()
    return observed, permutation_p_values(r2, design, draws, seed, len(values)).p_values.item()


def require_supplements(fit: Fit) -> None:
    """Refuse to test a plane when there is no column to test."""
    if not fit.rows.whole(_("tests")).supplements:
        raise InputError(
            _(
                "{option} needs {other}: give {other} too.",
                option=Option("plane"),
                other=Option("supplementary"),
            )
        )
