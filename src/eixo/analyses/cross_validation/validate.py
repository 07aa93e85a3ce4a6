"""Run the folds, and choose a count."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.analyses.common.folds import deal, train
from eixo.analyses.common.observed import imputed_with, resampling_caveats
from eixo.analyses.cross_validation.models import Estimator, linear, predictions, wants_classes
from eixo.analyses.cross_validation.target import Task, require_foldable, task_for
from eixo.arrays import AnyArray, FloatArray, IndexArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.options import whole_number

FOLDS = 10


@dataclass(frozen=True, eq=False)
class CrossValidation:
    target: Hashable
    metric: str  # "rmse", "accuracy", or a scorer's name
    model: str | None  # the estimator's class; None for least squares or the linear discriminant
    categorical: bool
    folds: int
    n_rows: int
    scores: FloatArray  # for 0, 1, 2, ... components
    standard_errors: FloatArray
    notes: tuple[Note, ...]
    task: Task
    held_out: list[IndexArray]  # the rows of each fold, as positions among the task's rows
    imputed_with: int | None  # the number of components that fill the gaps in each fold

    @property
    def best(self) -> int:
        """The fewest components that reach the best score."""
        return self._first_within(1e-12 * np.abs(self.scores).max())

    @property
    def one_standard_error(self) -> int:
        """The fewest components that come within one standard error of the best."""
        return min(self._first_within(self.standard_errors[self.best]), self.best)

    @property
    def lower_is_better(self) -> bool:
        return self.metric == "rmse"

    @property
    def metric_title(self) -> str:
        return {"rmse": _("RMSE"), "accuracy": _("Accuracy")}.get(self.metric, self.metric)

    def predictions(self, count: int) -> AnyArray:
        """Predict each row with the built-in model, trained on the folds without that row."""
        target, found = self.task.target, np.empty_like(self.task.target.values)
        problem = replace(self.task.problem, wanted=count)
        for fold in train(problem, self.held_out, target, self.imputed_with):
            for rows, by_count in predictions(fold, target):
                found[rows] = by_count[:, -1]
        return found

    def _first_within(self, margin: float) -> int:
        losses = self.scores if self.lower_is_better else -self.scores
        return int(np.argmax(losses <= losses.min() + margin))


def cross_validate(
    fit: Fit,
    target: Any,
    folds: int = FOLDS,
    max_components: int | None = None,
    estimator: Any = None,
    scoring: Any = None,
    seed: int = SEED,
) -> CrossValidation:
    folds = whole_number("folds", folds, 2)
    task = task_for(fit, target, as_classes=estimator is not None and wants_classes(estimator))
    target, problem = task.target, task.problem
    if estimator is not None and target.classes and not wants_classes(estimator):
        raise InputError(
            _("The target {name!q} holds categories, so it needs a classifier.", name=target.name)
        )
    require_foldable(target, folds)
    n_rows = len(task.rows)
    held_out = deal(n_rows, folds, seed, target.values if target.classes else None)
    training_rows = n_rows - len(held_out[0])
    most = _most_components(fit, task, training_rows, max_components)

    built_in = estimator is None and scoring is None
    score = linear if built_in else Estimator(estimator, scoring, problem.weights is not None)
    weights = np.ones(n_rows) if problem.weights is None else problem.weights
    by_fold = np.empty((folds, most + 1))
    trained = train(replace(problem, wanted=most), held_out, target, imputed_with(fit))
    for line, fold in zip(by_fold, trained, strict=True):
        # If the training rows have fewer components, the larger counts repeat the last score.
        scored = score(fold, target, weights)
        line[: len(scored)], line[len(scored) :] = scored, scored[-1]
    if not np.isfinite(by_fold).all():
        raise InputError(
            _("{option} has no value on some folds. Use fewer folds.", option=Option("scoring"))
        )

    scores, errors = _pooled(by_fold, np.array([weights[rows].sum() for rows in held_out]))
    metric = scoring if isinstance(scoring, str) else "score"
    if scoring is None:
        metric = "accuracy" if target.classes else "rmse"
    if metric == "rmse":
        scores = np.sqrt(scores)
        errors /= np.where(scores > 0, 2 * scores, 1)  # the delta method
    model = None if estimator is None else type(estimator).__name__
    notes = (*task.notes, *resampling_caveats(fit))
    found = CrossValidation(
        target.name,
        metric,
        model,
        bool(target.classes),
        folds,
        n_rows,
        scores,
        errors,
        notes,
        task,
        held_out,
        imputed_with(fit),
    )
    if found.best < most or most == _most_components(fit, task, training_rows, n_rows):
        return found
    untried = note(
        "The best count, {count:,}, is the largest that was tried. More may predict better.",
        count=most,
    )
    return replace(found, notes=(*notes, untried))


def _most_components(fit: Fit, task: Task, training_rows: int, asked: int | None) -> int:
    """Return the count that is kept or asked for, limited to what the training rows allow."""
    wanted = fit.n_components if asked is None else whole_number("max_components", asked, 1)
    rank = len(fit.spectrum) if fit.decomposition.complete else wanted
    spare_rows = training_rows - task.target.shape[1]
    return max(min(wanted, rank, len(task.columns), spare_rows), 1)


def _pooled(by_fold: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean score over rows, and its standard error from the spread of the folds."""
    shares, count = weights / weights.sum(), len(weights)
    mean = shares @ by_fold
    return mean, np.hypot.reduce(shares[:, None] * (by_fold - mean)) * np.sqrt(count / (count - 1))
