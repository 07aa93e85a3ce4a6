"""A typology of a fit's rows. What is not needed to assign rows is computed when first asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eixo.analyses.clusters import partition, separation
from eixo.analyses.clusters.assignment import KEY, centres_of, require_count
from eixo.analyses.clusters.points import Points, fitted_points
from eixo.analyses.clusters.profiles import Profiles, profiles_of
from eixo.analyses.clusters.stability import jaccard_means
from eixo.analyses.clusters.ward import Tree
from eixo.analyses.common.seeds import generator
from eixo.analyses.retention.working_count import working_fit
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Note, _, ngettext, note
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.time_order import time_order

MOST_CLUSTERS = 500
FOR_TREE, FOR_KMEANS, FOR_TEST, FOR_STABILITY = range(4)  # streams of random numbers


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The rows and their tree, before a count is chosen."""

    fit: Fit
    axes: FloatArray
    points: Points
    tree: Tree
    n_distinct: int
    seed: int

    @cached_property
    def untested(self) -> Note | None:
        """Why the test of separation would not hold its level here, if so."""
        if len(self.points) < separation.FEWEST_ROWS:
            return note("There are too few rows to test whether the clusters are separate.")
        if time_order(self.fit) is not None:
            return note(
                "The rows are in order of time, so they are not independent. Whether the clusters "
                "are separate was not tested."
            )
        return None

    @cached_property
    def p_value(self) -> float:
        """The p-value of the test that the rows form one cloud, or NaN if it is not given."""
        if self.untested is not None:
            return np.nan
        blur, random = (
            separation.discrete_steps(self.fit, self.axes),
            generator(self.seed, FOR_TEST),
        )
        return separation.separation_p_value(self.points, self.tree, blur, random)

    @property
    def separate(self) -> bool | None:
        return None if self.untested is not None else self.p_value <= separation.LEVEL

    @property
    def fewest_chosen(self) -> int:
        """Any cloud is best cut in two, so HCPC starts at three. Two real groups must be found."""
        return 2 if self.separate else 3


@dataclass(frozen=True, eq=False)
class Typology:
    """Clusters are numbered from 1, by their mean on the first component."""

    fit: Fit  # which holds the model
    built: Hierarchy | None = None  # a saved model has none
    of_branch: IndexArray | None = None  # the cluster, from 0, that each branch of the tree became
    chosen: bool = False  # whether the count was chosen, and not given

    @property
    def model(self) -> DerivedModel:
        return self.fit.derived[KEY]

    @property
    def centres(self) -> FloatArray:
        return centres_of(self.model)

    @property
    def n_clusters(self) -> int:
        return len(self.centres)

    @property
    def n_components(self) -> int:
        return int(self.centres.shape[1])

    @property
    def hierarchy(self) -> Hierarchy:
        if self.built is None:
            _require_rows(self.fit, _("the description of the clusters"))
        assert self.built is not None
        return self.built

    @cached_property
    def profiles(self) -> Profiles:
        return profiles_of(self.hierarchy.fit, self.model)

    @cached_property
    def stability(self) -> FloatArray:
        random = generator(self.hierarchy.seed, FOR_STABILITY)
        return jaccard_means(self.hierarchy.points, self.centres, random)


def cluster(fit: Fit, n_clusters: int | None, n_components: int | None, seed: int) -> Typology:
    """Cluster the fitted rows. A saved model gives the clusters that it holds."""
    if n_clusters is not None:
        n_clusters = require_count("n_clusters", n_clusters)
    if not fit.rows.exist and KEY in fit.derived:
        saved = Typology(fit)
        if n_clusters in (None, saved.n_clusters) and n_components in (None, saved.n_components):
            return saved
    _require_rows(fit, _("clusters"))
    random, axes = generator(seed, FOR_TREE), working_fit(fit, n_components).loadings
    points = fitted_points(fit, axes, seed)
    distinct = points.distinct()
    _require_enough(n_clusters or 2, len(points), len(distinct))
    built = Hierarchy(fit, axes, points, partition.tree_of(distinct, random), len(distinct), seed)
    count = n_clusters or partition.chosen_count(built.tree, len(points), built.fewest_chosen)
    start = partition.branch_centres(built.tree, count)
    centres = partition.consolidated(distinct, start, generator(seed, FOR_KMEANS))
    order = np.lexsort(centres.T[::-1])
    model = DerivedModel(axes, {"centres": centres[order]})
    return Typology(fit.with_derived(KEY, model), built, np.argsort(order), n_clusters is None)


def _require_rows(fit: Fit, purpose: str) -> None:
    if not fit.rows.exist:
        fit.require_data(purpose)


def _require_enough(count: int, n_rows: int, n_distinct: int) -> None:
    if count > n_rows:
        raise InputError(
            _(
                "There cannot be {count:,} clusters of only {rows:,} fitted rows. Ask for fewer.",
                count=count,
                rows=n_rows,
            )
        )
    if count > n_distinct:
        raise InputError(
            ngettext(
                "There cannot be {clusters:,} clusters: the rows have only {count:,} position on "
                "the components.",
                "There cannot be {clusters:,} clusters: the rows have only {count:,} different "
                "positions on the components. Ask for fewer.",
                n_distinct,
                clusters=count,
            )
        )
    if count > MOST_CLUSTERS:
        raise InputError(
            _("A typology can have at most {most} clusters. Ask for fewer.", most=MOST_CLUSTERS)
        )
