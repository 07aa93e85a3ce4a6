"""The methods of a result that do what the PCA was for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

from eixo.analyses.common.projecting import projected
from eixo.analyses.common.views import View, warn_of
from eixo.api.calls import written_keywords
from eixo.messages import InputError, _
from eixo.model.frames import (
    frame,
    series,
    variable_index,
)
from eixo.model.settings import SEED
from eixo.tables.options import ReadKeywords

if TYPE_CHECKING:
    import pandas as pd

    from eixo.analyses.rotation.table_result import LoadingsTable
    from eixo.api.built import Clusters, Composite, Rotation


class ApplicationMethods(View):
    """Each method runs one analysis, and imports it only then."""

    def orient(self, names: Mapping[str, str] | None = None, **wishes: str) -> Self:
        """Choose which way components point, and give them names.

        Parameters
        ----------
        names : dict, optional
            Names such as ``{"PC1": "wealth"}``, for the figures, the sentences and `augment`.
        **wishes : str
            For a component, the column that it must rise with or, after a minus sign, fall with.

        Returns
        -------
        Result
            A new result, whose tables, figures, report and model all have those signs.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> turned = result.orient(PC1="-Nota_final")
        >>> turned.variables.correlations["PC1"].round(2).tolist()
        [-0.96, -0.97, -0.97]
        """
        from eixo.analyses.orientation.formulas import is_rotated
        from eixo.analyses.orientation.part import OrientationPart

        fit = OrientationPart.of(self._fit, wishes, names or {}).fit
        if rotated := list(filter(is_rotated, [*wishes, *(names or ())])):
            raise InputError(
                _("{name} is a rotated component. Call orient() on rotate().", name=rotated[0])
            )
        given = {**wishes, **({"names": names} if names else {})}
        call = f"{fit.provenance.call}.orient({written_keywords(given)})"
        return type(self)(fit.with_provenance(call=call))

    def rotate(
        self,
        method: str = "varimax",
        n_components: int | None = None,
        *,
        normalize: bool = True,
        seed: int = SEED,
    ) -> Rotation:
        """Turn the components so that each variable loads on few of them.

        Parameters
        ----------
        method : {"varimax", "quartimax", "promax", "oblimin"}, default "varimax"
            The first two keep the components uncorrelated.
        n_components : int, optional
            By default, those that you chose to keep or, if you kept all, those recommended.
        normalize : bool, default True
            Whether to use Kaiser's normalisation.
        seed : int, default 0
            The seed of the random draws.

        Returns
        -------
        Rotation
            With `.loadings`, `.scores` and `.variance`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> list(result.rotate("varimax", 2).loadings)
        ['RC1', 'RC2']
        """
        from eixo.analyses.rotation.formulas import rotate
        from eixo.api.built import Rotation

        rotation = rotate(self._fit, method, n_components, normalize, seed)
        warn_of(rotation.notes)
        return Rotation(rotation.kept_by(self._fit), rotation)

    def table(self, cutoff: float = 0.3, n_components: int | None = None) -> LoadingsTable:
        """Lay out the unrotated components as the table of a paper.

        The entries are the correlations of the variables with the components. For rotated
        components, use `rotate(...).table()`.

        Parameters
        ----------
        cutoff : float, default 0.3
            Loadings of a smaller size are left blank. With 0, all are shown.
        n_components : int, optional
            By default, those that you chose to keep or, if you kept all, those recommended.

        Returns
        -------
        LoadingsTable
            It prints as text, shows as HTML in a notebook, and can be saved as a workbook.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> result.table(cutoff=0.5, n_components=2).reliability["items"].to_dict()
        {'PC1': 6, 'PC2': 1}
        """
        from eixo.analyses.rotation.table import unrotated_table
        from eixo.analyses.rotation.table_result import LoadingsTable

        return LoadingsTable(self._fit, unrotated_table(self._fit, cutoff, n_components))

    def composite(
        self, rises_with: Any = None, groups: int = 5, *, n_components: int = 1
    ) -> Composite:
        """Make an index from 0 to 1 of the first component, and cut it into groups.

        Parameters
        ----------
        rises_with : str
            The column that is high where the index is, or low after a minus sign. A saved model
            needs none, and gives its own index.
        groups : int, default 5
            How many groups of equal weight. Tied rows stay together.
        n_components : int, default 1
            How many components to add up, each weighted by its variance.

        Returns
        -------
        Composite
            With `.values`, `.groups`, `.coefficients`, `.means` and `.ranks()`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.composite("Nota_final").values.idxmin()
        'Igor'
        """
        from eixo.analyses.composite.formulas import composite
        from eixo.api.built import Composite

        found = composite(self._fit, rises_with, groups, n_components, "rises_with")
        warn_of(found.notes)
        return Composite(found.fit, found)

    def cluster(
        self, n_clusters: int | None = None, n_components: int | None = None, *, seed: int = SEED
    ) -> Clusters:
        """Group the rows into clusters: Ward's tree on the components, and then k-means.

        Parameters
        ----------
        n_clusters : int, optional
            How many clusters, from 2. By default the count, up to 10, at which the sum of squares
            within clusters falls by the largest share. A saved model gives its own clusters.
        n_components : int, optional
            How many components to use. By default those you chose to keep or, if you kept all,
            those recommended.
        seed : int, optional
            For the test of separation, the resampling, and the tree of a large table.

        Returns
        -------
        Clusters
            `.labels`, `.means`, `.v_tests`, `.typical_rows`, `.sentences`, `.separate`,
            `.stability` and `.plot`. `.project(new)` assigns new rows, and `.save(path)` writes
            the model.

        References
        ----------
        Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. Journal of
        the American Statistical Association, 58(301), 236-244.

        Husson, F., Lê, S. and Pagès, J. (2017). Exploratory Multivariate Analysis by Example
        Using R, 2nd ed., chapter 4, which describes FactoMineR's `HCPC`.

        Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics
        & Data Analysis, 52(1), 258-271.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> clusters = result.cluster(3, n_components=4)
        >>> sorted(set(clusters.labels))
        [1, 2, 3]
        >>> clusters.separate
        False
        """
        from eixo.analyses.clusters.typology import cluster
        from eixo.api.built import Clusters

        typology = cluster(self._fit, n_clusters, n_components, seed)
        return Clusters(typology.fit, typology)

    def predict(self, new: Any, **read_options: Unpack[ReadKeywords]) -> pd.Series[Any]:
        """Predict the target of new rows, with a result that was fitted with `target=`.

        Parameters
        ----------
        new : path, frame or array
            Anything that `eixo.pca` takes, or one row as a Series or a dict. Columns match by name.
        **read_options
            Those of `eixo.read`. By default, those with which the fitted table was read.

        Returns
        -------
        pandas.Series
            A number or a class for each row. `outliers(new=new)` says whether to trust it.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"), target="Nota_final")
        >>> result.predict({"Frequencia": 80, "Estudo_horas": 5}).name
        'Nota_final'
        """
        from eixo.analyses.cross_validation.predictor import predicted, require_predictor

        model = require_predictor(self._fit)
        values, notes = projected(
            self._fit,
            new,
            read_options,
            model.axes,
            lambda at, index: series(
                predicted(model, at), index, model.facts["target"]
            ).infer_objects(),
        )
        warn_of(notes)
        return values

    @property
    def coefficients(self) -> pd.Series[float] | pd.DataFrame:
        """With `target=`, the change of the prediction for one unit of each variable.

        The unit is that after any transform. For classes, there is a column for each.
        """
        from eixo.analyses.cross_validation.predictor import equation, require_predictor

        slopes, classes = equation(self._fit)[1], require_predictor(self._fit).facts["classes"]
        table = frame(slopes, variable_index(self._fit), classes or ["coefficient"])
        return table if classes else table["coefficient"]

    @property
    def intercept(self) -> float | list[float]:
        """With `target=`, what is added to a row times the `coefficients`; one for each class."""
        from eixo.analyses.cross_validation.predictor import equation

        intercepts = list(map(float, equation(self._fit)[0]))
        return intercepts if len(intercepts) > 1 else intercepts[0]
