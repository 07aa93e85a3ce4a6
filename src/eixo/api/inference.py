"""The methods of a result that say how many components there are, and how sure that is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from eixo.analyses.common.views import View, warn_of
from eixo.messages import InputError, Option, _
from eixo.model.new_rows import new_rows
from eixo.model.settings import SEED

if TYPE_CHECKING:
    from eixo.analyses.adequacy.result import Adequacy
    from eixo.analyses.bootstrap.result import Bootstrap
    from eixo.analyses.comparison.result import Comparison
    from eixo.analyses.cross_validation.result import CrossValidation
    from eixo.analyses.description.result import Description
    from eixo.analyses.outliers.result import Outliers
    from eixo.analyses.permutation.result import PermutationTest
    from eixo.analyses.retention.result import Retention


class InferenceMethods(View):
    """Each method runs one analysis, and imports it only then."""

    def retention(
        self,
        shares: float | Sequence[float] = (0.8, 0.9),
        *,
        draws: int | None = None,
        seed: int = SEED,
    ) -> Retention:
        """Say how many components to keep, by each rule and by eixo's recommendation.

        Parameters
        ----------
        shares : float or sequence of float, default (0.8, 0.9)
            Shares of the variance, for each of which the fewest components are counted.
        draws : int, optional
            Of the two parallel analyses. By default, as many as suit the size of the table.
        seed : int, default 0
            The seed of the random draws.

        Returns
        -------
        Retention
            With `.recommended`, its `.reason`, and `.by_rule`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.retention().recommended
        1
        """
        from eixo.analyses.retention.result import Retention
        from eixo.analyses.retention.rules import retention

        return Retention(self._fit, retention(self._fit.in_memory_if_room(), shares, draws, seed))

    def cross_validate(
        self,
        target: Any = None,
        folds: int = 10,
        *,
        max_components: int | None = None,
        estimator: Any = None,
        scoring: Any = None,
        seed: int = SEED,
    ) -> CrossValidation:
        """Measure how well 0, 1, 2, ... components predict a target.

        Parameters
        ----------
        target : str, Series or array, optional
            A column, or a value for each row. By default, the target of the fit. A regression
            predicts numbers, and a linear discriminant predicts categories.
        folds : int, default 10
            As many folds as rows leave out one row at a time.
        max_components : int, optional
            The largest count to try. By default, the kept components.
        estimator, scoring : optional
            An estimator and a scorer of scikit-learn, in place of the built-in ones.
        seed : int, default 0
            The seed of the random draws.

        Returns
        -------
        CrossValidation
            With `.scores`, `.best`, `.one_standard_error` and `.predictions`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> len(result.cross_validate("Points", max_components=3).scores)
        4
        """
        from eixo.analyses.cross_validation.result import CrossValidation
        from eixo.analyses.cross_validation.validate import cross_validate

        if target is None and (target := self._fit.provenance.options.get("target")) is None:
            raise InputError(_("Give the column to predict, as {option}.", option=Option("target")))
        found = cross_validate(self._fit, target, folds, max_components, estimator, scoring, seed)
        warn_of(found.notes)
        return CrossValidation(self._fit, found)

    def bootstrap(
        self,
        draws: int = 1000,
        *,
        level: float = 0.95,
        n_components: int | None = None,
        seed: int = SEED,
    ) -> Bootstrap:
        """Give intervals for the eigenvalues, shares, loadings and correlations.

        Parameters
        ----------
        draws : int, default 1000
            How many times the rows are resampled.
        level : float, default 0.95
            The confidence level.
        n_components : int, optional
            How many components to cover. By default those kept, or the first 10 of more than 30.
        seed : int, default 0
            The seed of the random draws.

        Returns
        -------
        Bootstrap
            With the intervals, and each axis's `.stability`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> list(result.bootstrap(100).eigenvalues)
        ['estimate', 'lower', 'upper']
        """
        from eixo.analyses.bootstrap.intervals import bootstrap
        from eixo.analyses.bootstrap.result import Bootstrap

        return Bootstrap(self._fit, bootstrap(self._fit, draws, level, n_components, seed))

    def permutation_test(self, draws: int = 999, *, seed: int = SEED) -> PermutationTest:
        """Test whether the structure, and each axis, is more than chance would give.

        Parameters
        ----------
        draws : int, default 999
            How many tables of unrelated variables to draw.
        seed : int, default 0
            The seed of the random draws.

        Returns
        -------
        PermutationTest
            With `.p_value` and `.axes`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.permutation_test(99).p_value
        0.01
        """
        from eixo.analyses.permutation.formulas import permutation_test
        from eixo.analyses.permutation.result import PermutationTest

        return PermutationTest(self._fit, permutation_test(self._fit, draws, seed))

    def adequacy(self) -> Adequacy:
        """Say whether the variables share enough for a PCA.

        Returns
        -------
        Adequacy
            With `.kmo`, `.kmo_by_variable`, `.bartlett`, and `.advice` on scaling.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.adequacy().bartlett.df
        3
        """
        from eixo.analyses.adequacy.formulas import adequacy
        from eixo.analyses.adequacy.result import Adequacy

        return Adequacy(self._fit, adequacy(self._fit))

    def describe(self, n_components: int | None = None) -> Description:
        """Say what the components mean.

        Parameters
        ----------
        n_components : int, optional
            By default, those that you chose to keep or, if you kept all, those recommended.

        Returns
        -------
        Description
            With `.sentences`, and the `.tests` behind them.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.describe().sentences.index.tolist()
        ['PC1']
        """
        from eixo.analyses.description.result import Description
        from eixo.analyses.retention.working_count import working_fit

        fit = self._fit.in_memory_if_room()
        if n_components is not None:
            fit = working_fit(fit, n_components).with_decomposition(chosen_count=n_components)
        return Description(fit)

    def outliers(
        self, n_components: int | None = None, level: float = 0.99, *, new: Any = None
    ) -> Outliers:
        """Find the rows that lie far along the components (T²), or far from them (Q).

        Parameters
        ----------
        n_components : int, optional
            By default, those that you chose to keep or, if you kept all, those recommended.
        level : float, default 0.99
            The share of clean rows that stay within each limit.
        new : path, frame or array, optional
            Rows to judge in place of the table's own.

        Returns
        -------
        Outliers
            With `.rows`, the limits and the variables' `.contributions`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> list(result.outliers(3).rows)
        ['t2', 'q', 'flagged']
        """
        from eixo.analyses.outliers.distances import find_outliers
        from eixo.analyses.outliers.result import Outliers

        if new is None:
            return Outliers(self._fit, find_outliers(self._fit, n_components, level))
        rows = new_rows(self._fit, new)
        warn_of(rows.notes)
        return Outliers(self._fit, find_outliers(self._fit, n_components, level, rows))

    def compare_groups(
        self, by: Any, draws: int = 999, *, blocks: Any = None, seed: int = SEED
    ) -> Comparison:
        """Test whether groups of rows differ, by PERMANOVA on the table as analysed.

        Parameters
        ----------
        by : str or array-like
            The name of a column, or the group of each row. Numbers are taken as the names of
            groups. A pandas Series is joined to the rows by its index.
        draws : int, default 999
            The number of permutations.
        blocks : str or array-like, optional
            The block of each row, given as `by` is. Rows are then permuted only within blocks.
        seed : int, optional
            The seed of the permutations. It is fixed by default.

        Returns
        -------
        Comparison
            It has `.r2`, `.f` and `.p_value`; the test of equal `.dispersion`; and the `.pairs`
            of groups, with Holm's correction.

        References
        ----------
        Anderson, M. J. (2001). A new method for non-parametric multivariate analysis of variance.
        Austral Ecology, 26, 32-46.

        Anderson, M. J. (2006). Distance-based tests for homogeneity of multivariate dispersions.
        Biometrics, 62, 245-253.

        Anderson, M. J., Walsh, D. C. I., Clarke, K. R., Gorley, R. N. and Guerra-Castro, E. (2017).
        Some solutions to the multivariate Behrens-Fisher problem for dissimilarity-based analyses.
        Australian & New Zealand Journal of Statistics, 59, 57-79.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> comparison = result.compare_groups("Competition")
        >>> comparison.df, comparison.p_value < 0.05
        ((1, 39), False)
        """
        from eixo.analyses.comparison.formulas import compare_groups
        from eixo.analyses.comparison.result import Comparison

        found = compare_groups(self._fit, by, draws, blocks, seed)
        warn_of(found.notes)
        return Comparison(self._fit, found)
