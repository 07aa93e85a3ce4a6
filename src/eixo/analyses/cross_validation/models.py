"""Score one fold with 0, 1, 2, ... components.

Training scores are uncorrelated, so the model of each count extends the one before, and all counts
together cost no more than the largest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.analyses.common.folds import Fold
from eixo.analyses.cross_validation.target import Target
from eixo.arrays import AnyArray, FloatArray, IndexArray
from eixo.messages import InputError, Option, _
from eixo.solvers.passes import row_blocks

# This keeps the within-class scatter invertible where a component separates the classes perfectly.
RIDGE = 1e-10


def linear(fold: Fold, target: Target, weights: FloatArray) -> FloatArray:
    """Score each count by a regression's mean squared error or a linear discriminant's accuracy."""
    total = np.zeros(len(fold.eigenvalues) + 1)
    for rows, found in predictions(fold, target):
        total += weights[rows] @ _outcomes(target, found, rows)
    return total / float(weights[fold.held_out].sum())


def predictions(fold: Fold, target: Target) -> Iterator[tuple[IndexArray, AnyArray]]:
    """Yield blocks of held-out rows, with their predictions from 0, 1, 2, ... components."""
    predict = _discriminant(fold) if target.classes else _regression(fold)
    width = (len(fold.eigenvalues) + 1) * target.shape[1]
    for part in row_blocks((len(fold.held_out), width), fewest=8):
        yield fold.held_out[part], predict(fold.scores(fold.held_out[part]))


def _outcomes(target: Target, found: AnyArray, rows: AnyArray) -> AnyArray:
    """Return, for each row and count, whether the class is right or else the squared error."""
    truth = target.values[rows, None]
    return np.asarray(found == truth if target.classes else (found - truth) ** 2)


def _regression(fold: Fold) -> Callable[[FloatArray], AnyArray]:
    slopes = fold.target_covariances[:, 0] / fold.eigenvalues
    return lambda scores: _running_sums(fold.target_mean[0], scores * slopes)


def _discriminant(fold: Fold) -> Callable[[FloatArray], AnyArray]:
    priors, std = fold.target_mean, np.sqrt(fold.eigenvalues)
    means = fold.target_covariances / priors / std[:, None]
    within = (1 + RIDGE) * np.eye(len(std)) - means * priors @ means.T
    # This matrix is triangular, so its first k rows whiten the first k components on their own.
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    centres = (whiten @ means).T

    def predict(scores: FloatArray) -> AnyArray:
        points = (scores / std @ whiten.T)[:, None, :]
        evidence = _running_sums(np.log(priors), centres * (points - centres / 2))
        return np.asarray(evidence.round(12).argmax(axis=1))

    return predict


def _running_sums(start: float | FloatArray, steps: FloatArray) -> FloatArray:
    """Return the cumulative sums of `steps` along the last axis, beginning with `start` itself."""
    sums = np.empty((*steps.shape[:-1], steps.shape[-1] + 1))
    sums[..., 0], sums[..., 1:] = start, steps
    return np.cumsum(sums, axis=-1, out=sums)


@dataclass(frozen=True)
class Estimator:
    """Score a fold with any scikit-learn estimator and any scikit-learn scorer."""

    model: Any
    scoring: Any
    weighted: bool

    def __call__(self, fold: Fold, target: Target, weights: FloatArray) -> FloatArray:
        from sklearn.base import clone
        from sklearn.dummy import DummyClassifier, DummyRegressor

        scores, test = fold.scores(), fold.held_out
        training = np.delete(np.arange(len(scores)), test)
        truth = np.take(target.classes, target.values) if target.classes else target.values
        baseline = DummyClassifier() if target.classes else DummyRegressor()
        models = [baseline, *[self._model_for(target)] * scores.shape[1]]
        results = np.empty(len(models))
        for count, model in enumerate(map(clone, models)):
            model.fit(scores[training, :count], truth[training], **self._weigh(weights[training]))
            results[count] = self._scorer(target)(
                model, scores[test, :count], truth[test], **self._weigh(weights[test])
            )
        return -results if self.scoring is None and not target.classes else results

    def _model_for(self, target: Target) -> Any:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
        from sklearn.linear_model import LinearRegression
        from sklearn.utils.validation import has_fit_parameter

        model = self.model
        if model is None:
            model = LinearDiscriminantAnalysis() if target.classes else LinearRegression()
        if self.weighted and not has_fit_parameter(model, "sample_weight"):
            raise InputError(
                _(
                    "The rows have {weights}, and {model} takes no sample_weight. Give an "
                    "{estimator} that does.",
                    weights=Option("weights"),
                    model=type(model).__name__,
                    estimator=Option("estimator"),
                )
            )
        return model

    def _scorer(self, target: Target) -> Any:
        from sklearn.metrics import get_scorer

        usual = "accuracy" if target.classes else "neg_mean_squared_error"
        try:
            return get_scorer(self.scoring or usual)
        except ValueError as error:
            message = _("{option} is not a scorer of scikit-learn.", option=Option("scoring"))
            raise InputError(f"{message} {error}") from error

    def _weigh(self, weights: FloatArray) -> dict[str, FloatArray]:
        return {"sample_weight": weights} if self.weighted else {}


def wants_classes(estimator: Any) -> bool:
    """Tell whether the estimator is a classifier, which takes even numbers as class names."""
    from sklearn.base import is_classifier

    if not hasattr(estimator, "get_params") or isinstance(estimator, type):
        raise InputError(
            _(
                "{option} takes an estimator of scikit-learn, such as Ridge().",
                option=Option("estimator"),
            )
        )
    return bool(is_classifier(estimator))
