"""What is built on the components, with the methods that need the whole workflow."""

from eixo.analyses.clusters import result as clusters
from eixo.analyses.composite import result as composite
from eixo.analyses.rotation import result as rotation
from eixo.api.writing import KeepingMethods


class Rotation(rotation.Rotation, KeepingMethods):
    __doc__ = rotation.Rotation.__doc__


class Composite(composite.Composite, KeepingMethods):
    __doc__ = composite.Composite.__doc__


class Clusters(clusters.Clusters, KeepingMethods):
    __doc__ = clusters.Clusters.__doc__
