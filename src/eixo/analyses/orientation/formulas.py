"""The sign of a component is arbitrary. Choose it by a column that the component should follow."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from eixo.analyses.variables.formulas import correlations
from eixo.arrays import Dense, FloatArray, positions
from eixo.messages import InputError, Option, _
from eixo.model.columns import require_numeric
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores
from eixo.solvers.matrix import correlation_of
from eixo.solvers.moments import Moments, moments
from eixo.tables.table import loosely

# A correlation says which way an axis points if it is above two standard errors, within these ends.
WEAKEST, ALWAYS_ENOUGH = 0.1, 0.3


def oriented(fit: Fit, wishes: Mapping[str, str]) -> Fit:
    """Flip each component named so that it rises with a column, or falls with "-column"."""
    signs = wished_signs(fit, {key: wish for key, wish in wishes.items() if not is_rotated(key)})
    # A rotation that comes later finds its own wishes here.
    earlier = fit.provenance.options
    fit = fit.with_provenance(
        options={**earlier, "orient": {**earlier.get("orient", {}), **wishes}}
    )
    if (signs > 0).all():
        return fit
    # Sums of scores that were remembered have the old signs. A saved model remembers none.
    rows = replace(fit.rows, remembered={}) if fit.rows.exist else fit.rows
    return replace(fit, rows=rows).with_decomposition(loadings=fit.loadings * signs)


def named(fit: Fit, names: Mapping[str, str]) -> Fit:
    if not isinstance(names, Mapping):
        raise InputError(
            _("Say which component is meant, as in orient(PC1={name!q}).", name=str(names))
        )
    merged = dict(fit.decomposition.names)
    for component, name in names.items():
        known = component_names(fit.n_components, "RC" if is_rotated(component) else "PC")
        merged[known[_place_of(known, component, "names")]] = str(name).strip()
    merged = {key: name for key, name in merged.items() if name}
    for name in merged.values():
        if re.fullmatch(r"[PR]C\d+", name) or list(merged.values()).count(name) > 1:
            raise InputError(
                _("{name!q} would stand for two components. Choose another name.", name=name)
            )
    return fit.with_decomposition(names=merged)


def is_rotated(component: object) -> bool:
    return str(component).strip().upper().startswith("RC")


def wished_signs(fit: Fit, wishes: Mapping[str, str], turn: FloatArray | None = None) -> FloatArray:
    """Give -1 for each component that must be flipped. `turn` rotates the standardised scores."""
    signs = np.ones(fit.n_components)
    for component, wish in wishes.items():
        place = _place_of(_names(fit, turn), component, "orient")
        is_against = wished_correlations(fit, wish, "orient", place, turn)[place] < 0
        signs[place] = -1 if is_against else 1
    return signs


def wished_correlations(
    fit: Fit, wish: Hashable, option: str, required: int = 0, turn: FloatArray | None = None
) -> FloatArray:
    """Correlate each component with the column, so that a positive value follows the wish.

    The `required` component must be related to the column, or its direction would be chance.
    """
    name, sign = column_and_sign(fit, wish)
    mix = np.eye(fit.n_components) if turn is None else turn
    found = _column_correlations(fit, name, option) @ mix
    if abs(found[required]) < least_correlation(fit):
        closest = np.abs(correlations(fit) @ mix[:, required]).argmax()
        raise InputError(
            _(
                "{name!q} is unrelated to {component} (correlation {r:z.2f}), so it cannot say "
                "which way that points. For {option}, choose another, such as {closest!q}.",
                name=name,
                component=_names(fit, turn)[required],
                r=float(found[required]),
                option=Option(option),
                closest=fit.variables[int(closest)],
            )
        )
    return np.asarray(sign * found)


def least_correlation(fit: Fit) -> float:
    return float(np.clip(2 / np.sqrt(fit.effective_rows or np.inf), WEAKEST, ALWAYS_ENOUGH))


def column_and_sign(fit: Fit, wish: Hashable) -> tuple[Hashable, int]:
    """Read "-age" as "falls with age", unless a column has that very name."""
    is_minus = isinstance(wish, str) and wish.startswith("-")
    if is_minus and wish not in fit.variables and wish not in fit.provenance.header:
        return str(wish)[1:], -1
    return wish, 1


def _names(fit: Fit, turn: FloatArray | None) -> list[str]:
    return component_names(fit.n_components, "PC" if turn is None else "RC")


def _place_of(known: list[str], component: object, option: str) -> int:
    if (typed := str(component).strip().upper()) not in known:
        raise InputError(
            _(
                "{option} names {value!q}, and the kept components are {names}.",
                option=Option(option),
                value=str(component),
                names=known,
            )
        )
    return known.index(typed)


def _column_correlations(fit: Fit, name: Hashable, option: str) -> FloatArray:
    """The correlation with each component, of a variable or of any other numeric column."""
    alike = [place for place, one in enumerate(fit.variables) if loosely(one) == loosely(name)]
    if exact := [place for place in alike if fit.variables[place] == name] or alike:
        return np.asarray(correlations(fit)[exact[0]])
    if (first := fit.rows.first) is None:
        raise InputError(
            _(
                "{option} names {name!q}, which is not among the variables: {names!q}.",
                option=Option(option),
                name=name,
                names=fit.variables,
            )
        )
    column = first.table.locate([name], option)
    require_numeric(first.table, column)
    record = fit.rows.total(
        fit, partial(_beside_scores, int(column[0])), _("Going through the rows")
    )
    return np.asarray(correlation_of(record.scatter)[0, 1:])


def _beside_scores(column: int, fit: Fit) -> Moments:
    data = fit.require_data(_("scores"))
    rows = positions(data.fitted, data.table.n_rows)
    known = np.isfinite(values := data.table.floats(column)[rows])
    both = np.column_stack([values[known], scores(fit)[rows[known]]])
    return moments(Dense(both), None if data.weights is None else data.weights[known])
