"""The labelled result that `result.outliers()` returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.outliers import distances as outliers
from eixo.analyses.outliers.contributions import (
    percent_contributions,
    q_contributions,
    t2_contributions,
)
from eixo.analyses.outliers.part import OutliersPart
from eixo.arrays import ALL, FloatArray, Selection
from eixo.model.frames import columns_frame, frame, variable_index

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Outliers(SummaryMixin):
    """Hotelling's T² and the squared residual Q of each row, with their limits.

    T² = Σ F² / λ, where F are the row's scores, is its squared distance within the components. Q is
    its squared distance from them. The limits are those for normal data. Where the bulk of the
    fitted rows does not follow that law, a limit is raised to that of a lognormal law through their
    quartiles.

    References
    ----------
    Tracy, N. D., Young, J. C. and Mason, R. L. (1992). Multivariate control charts for individual
    observations. Journal of Quality Technology, 24(2), 88-95.

    Jackson, J. E. and Mudholkar, G. S. (1979). Control procedures for residuals associated with
    principal component analysis. Technometrics, 21(3), 341-349.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> outliers = result.outliers(n_components=3, level=0.95)
    >>> round(outliers.t2_limit, 2), round(outliers.q_limit, 2)
    (7.34, 7.88)
    >>> outliers.contributions.idxmax(axis=1).to_dict()
    {'Casarsa': '400m', 'MARTINEAU': '100m'}
    """

    _outliers: outliers.Outliers

    @property
    def rows(self) -> pd.DataFrame:
        """The two distances of each row, and whether it is an outlier.

        Returns
        -------
        pandas.DataFrame
            For each row, `t2`, `q` and `flagged`, which is true past either limit. A row that lacks
            half of its values or more is never flagged.
        """
        return self._of_every_row(lambda found: columns_frame(found.columns, found.labels.index))

    @property
    def n_components(self) -> int:
        """The number of components that the distances use.

        Returns
        -------
        int
            The count that was asked for or, failing that, the one recommended.
        """
        return self._outliers.fit.n_components

    @property
    def level(self) -> float:
        """The confidence level of each limit.

        Returns
        -------
        float
            The share of clean, normal rows that stay within each limit, such as 0.99.
        """
        return self._outliers.limits.level

    @property
    def t2_limit(self) -> float:
        """The limit of T² for the fitted rows or, if new rows were given, for those.

        Returns
        -------
        float
            For fitted rows, (n - 1)² / n · Beta(level; k / 2, (n - k - 1) / 2), with n rows and k
            components, under the default divisor. For new rows, `t2_limit_new`.
        """
        return self._outliers.t2_limit

    @property
    def t2_limit_new(self) -> float:
        """The limit of T² for any row that was not fitted.

        Returns
        -------
        float
            k (n - 1) (n + 1) / (n (n - k)) · F(level; k, n - k), with n rows and k components,
            under the default divisor.
        """
        return self._outliers.limits.t2_new

    @property
    def q_limit(self) -> float:
        """The limit of Q for the fitted rows or, if new rows were given, for those.

        Returns
        -------
        float
            For fitted rows, Jackson and Mudholkar's limit, or a saddlepoint approximation where
            theirs fails. It is 0 if the components hold all the variance.
        """
        return self._outliers.q_limit

    @property
    def q_limit_new(self) -> float:
        """The limit of Q for any row that was not fitted.

        Returns
        -------
        float
            The limit for fitted rows, multiplied by the expected ratio of a new row's Q to a fitted
            row's. If the fitted rows obey an exact relation and so have no residual, it is a
            ten-thousandth of the total variance.

        References
        ----------
        Ledoit, O. and Péché, S. (2011). Eigenvectors of some large sample covariance matrix
        ensembles. Probability Theory and Related Fields, 151, 233-264.
        """
        return self._outliers.limits.q_new

    @property
    def contributions(self) -> pd.DataFrame:
        """The variables that are responsible for each flagged row.

        Returns
        -------
        pandas.DataFrame
            Flagged rows × variables, the worst row first: each variable's percentage of T² or of Q,
            whichever is further past its limit. A streamed table has its worst 200 rows.
        """
        return _labelled(percent_contributions, self._outliers.explained(), self._outliers)

    @property
    def t2_contributions(self) -> pd.DataFrame:
        """Each variable's contribution to each row's T².

        Returns
        -------
        pandas.DataFrame
            Rows × variables. Each row adds up to its T², and a contribution can be negative.

        References
        ----------
        Westerhuis, J. A., Gurden, S. P. and Smilde, A. K. (2000). Generalized contribution plots in
        multivariate statistical process monitoring. Chemometrics and Intelligent Laboratory
        Systems, 51(1), 95-114.
        """
        return self._of_every_row(partial(_labelled, t2_contributions, ALL))

    @property
    def q_contributions(self) -> pd.DataFrame:
        """Each variable's contribution to each row's Q, which is its squared residual.

        Returns
        -------
        pandas.DataFrame
            Rows × variables. Each row adds up to its Q.
        """
        return self._of_every_row(partial(_labelled, q_contributions, ALL))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw each row's Q against its T², with the limits.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.outliers(n_components=3).plot().get_ylabel()
        'Q, the squared residual'
        """
        from eixo.analyses.outliers.figure import distance_plot
        from eixo.plots.mpl.figure import show

        return show(distance_plot(self._outliers), ax)

    def _of_every_row(self, label: Callable[[outliers.Outliers], pd.DataFrame]) -> pd.DataFrame:
        if self._outliers.new is not None:
            return label(self._outliers)
        limits = self._outliers.limits
        return self._fit.rows.gather(self._fit, lambda fit: label(outliers.judge(fit, limits)))

    def _part(self) -> OutliersPart:
        return OutliersPart(self._outliers)


def _labelled(
    derive: Callable[[outliers.Outliers, Any], FloatArray],
    rows: Selection,
    found: outliers.Outliers,
) -> pd.DataFrame:
    return frame(derive(found, rows), found.labels.index[rows], variable_index(found.fit))
