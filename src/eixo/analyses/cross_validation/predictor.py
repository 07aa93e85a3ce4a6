"""The regression or the classifier on all the rows, which a result and its model file hold."""

from typing import Any

import numpy as np

from eixo.analyses.cross_validation.models import RIDGE
from eixo.analyses.cross_validation.target import Task
from eixo.arrays import AnyArray, FloatArray
from eixo.messages import InputError, Option, _
from eixo.model.components import with_components
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.projection import scores

KEY = "prediction"


def predictor(fit: Fit, task: Task, count: int) -> DerivedModel:
    """Fit least squares, or a linear discriminant, on the first `count` components."""
    fit = with_components(fit.with_data(fit.rows.whole(_("cross-validation"))), count)
    target, std = task.target, np.sqrt(fit.eigenvalues)
    standard = scores(fit)[task.rows] / std
    weights = np.ones(len(standard)) if task.problem.weights is None else task.problem.weights
    weights = weights / weights.sum()
    if target.classes:
        intercepts, slopes = _discriminant(standard, target.values, weights)
    else:
        intercepts, slopes = _least_squares(standard, target.values, weights)
    facts = {"target": str(target.name), "classes": list(target.classes), "n_components": count}
    return DerivedModel(fit.loadings / std @ slopes, {"intercepts": intercepts}, facts)


def predicted(model: DerivedModel, coordinates: FloatArray) -> AnyArray:
    """Predict the number or class of each row. A row without scores gets a missing value."""
    values = coordinates + model.arrays["intercepts"]
    if not model.facts["classes"]:
        return values[:, 0]
    classes = np.array([*_as_typed(model.facts["classes"]), None], dtype=object)
    return np.asarray(classes[np.where(np.isnan(values[:, 0]), -1, values.argmax(axis=1))])


def equation(fit: Fit) -> tuple[FloatArray, FloatArray]:
    """Return the intercepts and slopes in the variables' own units, one column for each class."""
    model = require_predictor(fit)
    return model.in_own_units(fit.standardisation, model.arrays["intercepts"])


def require_predictor(fit: Fit) -> DerivedModel:
    if KEY not in fit.derived:
        raise InputError(
            _(
                "This result has no target to predict. Fit again, with {option}.",
                option=Option("target"),
            )
        )
    return fit.derived[KEY]


def _least_squares(x: FloatArray, y: FloatArray, weights: FloatArray) -> tuple[FloatArray, ...]:
    center, mean, roots = weights @ x, weights @ y, np.sqrt(weights)[:, None]
    slopes = np.linalg.lstsq((x - center) * roots, (y - mean)[:, None] * roots)[0]
    return np.asarray(mean - center @ slopes), np.asarray(slopes)


def _discriminant(x: FloatArray, classes: AnyArray, weights: FloatArray) -> tuple[FloatArray, ...]:
    """Fit a linear discriminant: the intercept and slopes of each class's log-probability."""
    priors = np.bincount(classes, weights)
    means = np.array([np.bincount(classes, weights * column) for column in x.T]) / priors
    within = (x - means.T[classes]) * np.sqrt(weights)[:, None]
    slopes = np.linalg.solve(within.T @ within + RIDGE * np.eye(x.shape[1]), means)
    return np.log(priors) - np.sum(means * slopes, axis=0) / 2, np.asarray(slopes)


def _as_typed(classes: list[str]) -> list[Any]:
    """Convert class names, which are stored as text, back to booleans or integers if they were."""
    if set(classes) <= {"True", "False"}:
        return [name == "True" for name in classes]
    are_codes = all(name.lstrip("-").isdecimal() and str(int(name)) == name for name in classes)
    return list(map(int, classes)) if are_codes else list(classes)
