"""The scikit-learn estimator, `eixo.PCA`."""

from collections.abc import Hashable
from copy import deepcopy
from functools import cache, lru_cache
from io import BytesIO
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from sklearn import decomposition
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_array, check_is_fitted

from eixo.api.result import Result
from eixo.arrays import AnyArray, Dense, FloatArray, subset
from eixo.devices import HOST, Host, placed
from eixo.estimator import inputs
from eixo.estimator.batches import IncrementalQR, fit_batches
from eixo.estimator.fitting import Fitted, Request, fit_rows, named_table
from eixo.estimator.inputs import by_blocks, checked, output_device, refuse_not_finite, to_host
from eixo.estimator.lazy import example_row, fit_lazy, map_lazily
from eixo.estimator.likelihood import Gaussian
from eixo.messages import InputError, Note, RowError, _
from eixo.model.fit import Fit
from eixo.model.model_file import read_model, write_model
from eixo.solvers.passes import BLOCK_CELLS, centred_product
from eixo.solvers.problem import NotFiniteError
from eixo.sparse import Sparse
from eixo.tables.sources import is_dask

# A larger covariance matrix would make up most of a pickle, and no method of the estimator uses it.
LARGEST_PICKLED_MATRIX = 2**18


class PCA(decomposition.PCA):  # type: ignore[misc]
    """Principal component analysis with the interface of scikit-learn's `PCA`, always exact.

    It has the same parameters, attributes and methods. `copy`, `svd_solver`, `tol`,
    `iterated_power`, `n_oversamples`, `power_iteration_normalizer` and `random_state` are accepted
    and change nothing: the quickest exact route is taken, and `X` is never written to.

    Parameters
    ----------
    n_components : int, float, "mle" or None, default None
        How many components to keep: a count, a share of the variance, "mle" for Minka's estimate,
        or None for all. Components past the rank of the data are zero.
    whiten : bool, default False
        Give the scores unit variance.
    scale : bool, default False
        Analyse the correlation matrix: divide each column by its standard deviation.
    device : str or None, default None
        A GPU to move NumPy input to, a block at a time, such as "cuda". A PyTorch or CuPy array is
        fitted and transformed where it is.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The principal axes, one in each row.
    explained_variance_, explained_variance_ratio_ : ndarray of shape (n_components,)
        The eigenvalues, and their shares of the total variance.
    singular_values_ : ndarray of shape (n_components,)
        The singular values of the centred (and, with `scale`, scaled) data.
    mean_ : ndarray of shape (n_features,)
        The means of the columns.
    scale_ : ndarray of shape (n_features,) or None
        With `scale`, the standard deviations; 1 for a constant column.
    noise_variance_ : float
        The mean of the eigenvalues that were left out.
    n_components_, n_samples_, n_features_in_ : int
        The numbers of components, of rows and of columns.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of the columns, if they are all strings.
    result_ : eixo.Result
        The whole analysis. It refers to the rows given to `fit`, which a pickle leaves out.

    References
    ----------
    Tipping, M. E. and Bishop, C. M. (1999). Probabilistic principal component analysis. Journal of
    the Royal Statistical Society B, 61(3), 611-622.

    Minka, T. P. (2000). Automatic choice of dimensionality for PCA. Advances in Neural Information
    Processing Systems, 13, 598-604.

    Examples
    --------
    >>> import eixo
    >>> X = eixo.read(eixo.example("decathlon")).loc[:, "100m":"1500m"]
    >>> model = eixo.PCA(2, scale=True).fit(X)
    >>> model.explained_variance_ratio_.round(3).tolist()
    [0.327, 0.174]
    >>> scores = model.transform(X)
    >>> scores.shape, model.inverse_transform(scores).shape
    ((41, 2), (41, 10))
    >>> round(model.score(X), 2)
    -11.31
    >>> model.get_covariance().shape
    (10, 10)
    >>> model.result_.loadings["PC1"].idxmax()
    '100m'
    """

    # Under metadata routing, weights meant for another step are ignored, as by scikit-learn's PCA.
    __metadata_request__fit: ClassVar = {"sample_weight": False}
    __metadata_request__partial_fit: ClassVar = {"sample_weight": False}

    _analysis: Fit | None = None
    _seen: IncrementalQR | None = None  # the rows given to `partial_fit` so far
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **decomposition.PCA._parameter_constraints,
        "scale": ["boolean"],
        "device": "no_validation",
    }

    def __init__(
        self,
        n_components: int | float | str | None = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Any = None,
        scale: bool = False,
        device: Any = None,
    ) -> None:
        super().__init__(
            n_components,
            copy=copy,
            whiten=whiten,
            svd_solver=svd_solver,
            tol=tol,
            iterated_power=iterated_power,
            n_oversamples=n_oversamples,
            power_iteration_normalizer=power_iteration_normalizer,
            random_state=random_state,
        )
        self.scale = scale
        self.device = device

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the principal components of `X`, replacing any earlier fit.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            A dense or sparse array, a data frame, or a PyTorch, CuPy or Dask array. Every cell must
            be a finite number.
        y : ignored
            It is accepted so that the estimator works in a pipeline.
        sample_weight : array-like of shape (n_samples,), optional
            Frequency weights: a row of weight 2 counts as two rows.

        Returns
        -------
        PCA
            The estimator itself.
        """
        self._fit_array(X, sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Fit, and return the same scores as `transform` would.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows, as for `fit`.
        y : ignored
            It is accepted so that the estimator works in a pipeline.
        sample_weight : array-like of shape (n_samples,), optional
            Frequency weights, as for `fit`.

        Returns
        -------
        array of shape (n_samples, n_components)
            The scores of the rows.
        """
        array = self._fit_array(X, sample_weight)
        return self._lazily("transform", array) if is_dask(array) else self._scores(array)

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows. The result is exactly that of `fit` on all the rows so far.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            A batch of any size, even one row.
        y : ignored
            It is accepted so that the estimator works in a pipeline.
        sample_weight : array-like of shape (n_samples,), optional
            Frequency weights, as for `fit`.

        Returns
        -------
        PCA
            The estimator itself.

        Examples
        --------
        >>> import eixo
        >>> X = eixo.read(eixo.example("decathlon")).loc[:, "100m":"1500m"]
        >>> model = eixo.PCA(2, scale=True).partial_fit(X[:20]).partial_fit(X[20:])
        >>> model.explained_variance_ratio_.round(3).tolist()
        [0.327, 0.174]
        """
        request, first = self._request(), not hasattr(self, "components_")
        array = checked(self, X, reset=first)
        weights = inputs.checked_weights(sample_weight, array.shape[0])
        seen = (
            IncrementalQR.nothing(array.shape[1])
            if first
            else self._seen or self._summary_of_fitted_rows()
        )
        try:
            seen = seen.adding(named_table(array, None).numbers(np.arange(array.shape[1])), weights)
        except NotFiniteError:
            refuse_not_finite(self, array)
        names, dtype = getattr(self, "feature_names_in_", None), inputs.output_type(array)
        if not first and inputs.output_type(self.components_) is np.float64:
            dtype = np.float64  # as if the batches were stacked
        self._take(fit_batches(seen, request, names, np.dtype(dtype)), seen.n_rows, array, dtype)
        self._seen = seen
        return self

    def transform(self, X: Any) -> Any:
        """Project rows on the components.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Rows with the columns that were fitted.

        Returns
        -------
        array of shape (n_samples, n_components)
            The scores, in single precision if `X` is. A GPU array gives an array on the same
            device, and a Dask collection gives a lazy Dask array.
        """
        self._require_fitted()
        if is_dask(X):
            return self._lazily("transform", X)
        inputs.require_same_device(X, self.components_, f"{type(self).__name__}.transform()")
        return self._scores(checked(self, X, reset=False))

    def inverse_transform(self, X: Any) -> Any:
        """Reconstruct rows, in their original units, from their scores.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_components)
            Scores, as `transform` returns them.

        Returns
        -------
        array of shape (n_samples, n_features)
            The reconstructed rows. They lack whatever the components that were left out held.
        """
        self._require_fitted()
        if is_dask(X):
            return self._lazily("inverse_transform", X)
        if output_device(X) is HOST:
            X = check_array(to_host(X), dtype=(np.float64, np.float32), input_name="X")
        back = self._host("components_") * self._divisors()
        if self.whiten:
            back *= np.sqrt(self._host("explained_variance_"))[:, None]
        mean = self._host("mean_")
        return by_blocks(X, lambda scores, device: scores @ device.put(back) + device.put(mean))

    def score_samples(self, X: Any) -> Any:
        """Compute the log-likelihood of each row under probabilistic PCA.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Rows with the columns that were fitted.

        Returns
        -------
        array of shape (n_samples,)
            The logarithm of each row's normal density. It is -inf if the model's covariance matrix
            is singular.
        """
        self._require_fitted()
        if is_dask(X):
            return self._lazily("score_samples", X)
        array, model, mean = checked(self, X, reset=False), self._model(), self._host("mean_")
        if (
            issparse(array)
            and (quick := model.sparse_log_density(Sparse.of(array), mean)) is not None
        ):
            return quick.astype(inputs.output_type(array))

        def log_density(block: Any, device: Host) -> Any:
            if not device.xp.all(device.xp.isfinite(block)):
                refuse_not_finite(self, array)
            return model.log_density((block - device.put(mean)) / device.put(model.scale), device)

        return by_blocks(array, log_density)

    def score(self, X: Any, y: Any = None) -> float:
        """Compute the mean log-likelihood of the rows under probabilistic PCA.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Rows with the columns that were fitted.
        y : ignored
            It is accepted so that the estimator works in a pipeline.

        Returns
        -------
        float
            The mean of `score_samples`.
        """
        return float(np.mean(to_host(self.score_samples(X)), dtype=np.float64))

    def get_covariance(self) -> Any:
        """Compute the covariance matrix under probabilistic PCA.

        Returns
        -------
        array of shape (n_features, n_features)
            The covariance of the kept components plus that of the noise, in the columns' own units.
        """
        return self._like_components(self._model().covariance())

    def get_precision(self) -> Any:
        """Compute the precision matrix under probabilistic PCA.

        Returns
        -------
        array of shape (n_features, n_features)
            The inverse of `get_covariance` or, if that is singular, its inverse within the
            components.
        """
        return self._like_components(self._model().precision())

    @property
    def result_(self) -> Result:
        """The whole analysis, with labelled tables, tests and figures.

        Returns
        -------
        eixo.Result
            A result like that of `eixo.pca`, with the components that were kept.
        """
        self._require_fitted()
        if self._analysis is None:
            raise NotFittedError(_("There is no variation to analyse: every column is constant."))
        return Result(self._analysis)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the versioned model file and plain arrays, and none of the rows."""
        state = dict(super().__getstate__())
        if (fit := state.pop("_analysis", None)) is not None:
            if len(fit.variables) ** 2 > LARGEST_PICKLED_MATRIX:
                fit = fit.with_decomposition(dispersion=None)
            write_model(fit, model := BytesIO())
            state["_model_file"] = model.getvalue(), list(map(str, fit.provenance.notes))
        if (seen := state.pop("_seen", None)) is not None:
            state["_batches"] = vars(seen)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        model_file, batches = state.pop("_model_file", None), state.pop("_batches", None)
        super().__setstate__(state)
        if model_file is not None:
            model, notes = model_file
            fit = read_model(BytesIO(model), type(self).__name__)
            self._analysis = fit.noting(*(Note("{text}", {"text": text}) for text in notes))
        if batches is not None:
            self._seen = IncrementalQR(**batches)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.array_api_support = True
        return tags

    def _request(self) -> Request:
        chosen = {
            name: value
            for name, default in _defaults().items()
            if (value := getattr(self, name)) is not default
        }
        if type(self) is PCA and all(isinstance(value, Hashable) for value in chosen.values()):
            _validate_once(**chosen)
        else:
            self._validate_params()
        given: Any = self.n_components
        if isinstance(given, Real):
            given = int(given) if isinstance(given, Integral) else float(given)
        return Request(given, bool(self.scale), self.device)

    def _fit_array(self, data: Any, sample_weight: Any) -> Any:
        if is_dask(data) and sample_weight is None and self.device is None:
            request, example = self._request(), checked(self, example_row(data), reset=True)
            fitted = fit_lazy(data, request)
            self._take(fitted, int(fitted.n_rows), example)
            return data
        request, array = self._request(), checked(self, data, reset=True, fewest_rows=2)
        weights = inputs.checked_weights(sample_weight, array.shape[0])
        index = data.index if hasattr(data, "iloc") else None
        table = named_table(array, getattr(self, "feature_names_in_", None), index)
        try:
            self._take(fit_rows(table, request, weights), array.shape[0], array)
        except (NotFiniteError, RowError):
            refuse_not_finite(self, array)
        return array

    def _take(
        self, fitted: Fitted, n_rows: int, array: Any, dtype: type[np.floating] | None = None
    ) -> None:
        home, dtype = output_device(array), dtype or inputs.output_type(array)
        for name, value in fitted.attributes(bool(self.scale)).items():
            setattr(self, name, None if value is None else home.put(value, dtype))
        self.noise_variance_ = dtype(fitted.noise_variance(bool(self.scale)))
        self.n_components_, self.n_samples_ = fitted.count, n_rows
        self._analysis, self._weight, self._seen = fitted.analysis, fitted.weight, None

    def _summary_of_fitted_rows(self) -> IncrementalQR:
        """Summarise the rows that `fit` was given, so that `partial_fit` can add to them."""
        data = None if self._analysis is None else self._analysis.data
        if data is None:
            raise InputError(
                _(
                    "partial_fit cannot go on from this fit, whose rows are no longer at hand. "
                    "Give every batch to partial_fit, the first one too."
                )
            )
        data.values()  # checks that they have not changed
        values = data.table.numbers(np.arange(self.n_features_in_))
        weights = data.weights
        weights = None if weights is None else weights * (self._weight / weights.sum())
        return IncrementalQR.nothing(values.shape[1]).adding(subset(values, data.fitted), weights)

    def _scores(self, array: Any) -> Any:
        """Project rows using the public attributes, so that a sign changed by hand takes effect."""
        home, dtype = output_device(array), inputs.output_type(array)
        mean, axes = to_host(self.mean_), to_host(self.components_).T
        if self.scale_ is not None:
            axes = axes / to_host(self.scale_)[:, None]
        if self.whiten:
            std = np.sqrt(to_host(self.explained_variance_))
            axes = axes / np.where(std > 0, std, 1)
        if home is not HOST:
            scores = by_blocks(array, lambda rows, on: (rows - on.put(mean)) @ on.put(axes))
        elif issparse(array) or array.size > BLOCK_CELLS or self.device is not None:
            values = Sparse.of(array) if issparse(array) else Dense(array)
            scores = centred_product(placed(values, values, self.device), mean, axes, dtype)
        else:
            with np.errstate(invalid="ignore"):
                scores = np.asarray((array - mean) @ axes, dtype=dtype)
        # Any missing or infinite cell shows in its row's first score.
        if not home.xp.all(home.xp.isfinite(scores[:, : min(1, self.n_components_)])):
            refuse_not_finite(self, array)
        return scores

    def _lazily(self, method: str, collection: Any) -> Any:
        """Apply a method to a Dask collection, through a copy that a later fit cannot change."""
        frozen = deepcopy(self).set_output(transform="default")
        return map_lazily(collection, getattr(frozen, method))

    def _model(self) -> Gaussian:
        self._require_fitted()
        variances, noise = self._host("explained_variance_"), float(self.noise_variance_)
        axes = self._host("components_")[variances > 0].T
        return Gaussian(axes, np.maximum(variances[variances > 0], noise), noise, self._divisors())

    def _divisors(self) -> FloatArray:
        return np.ones(self.n_features_in_) if self.scale_ is None else self._host("scale_")

    def _host(self, attribute: str) -> FloatArray:
        return np.asarray(to_host(getattr(self, attribute)), dtype=np.float64)

    def _like_components(self, matrix: AnyArray) -> Any:
        return output_device(self.components_).put(matrix, inputs.output_type(self.components_))

    def _require_fitted(self) -> None:
        if not hasattr(self, "components_"):  # the full check costs more than scoring a row
            check_is_fitted(self, "components_")


@lru_cache(typed=True)
def _validate_once(**chosen: Any) -> None:
    """Check the parameters once, as scikit-learn's check takes a fifth of a small fit."""
    PCA(**chosen)._validate_params()


@cache
def _defaults() -> dict[str, Any]:
    return dict(PCA().get_params())
