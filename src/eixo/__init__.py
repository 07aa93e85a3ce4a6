"""Principal component analysis that you can check, understand and publish.

>>> import eixo
>>> result = eixo.pca(eixo.example("students"))
>>> result.eigenvalues.round(3).tolist()
[2.814, 0.116, 0.07]
"""

from typing import TYPE_CHECKING, Any

from eixo.api.analysis import from_matrix, load, pca
from eixo.api.publishing import save_figure
from eixo.api.reading import ReadingPlan, inspect, read
from eixo.api.result import Result
from eixo.examples import example
from eixo.messages import EixoError, EixoWarning, language, set_language

if TYPE_CHECKING:
    from eixo.estimator.pca import PCA

__version__ = "0.1.0"
__all__ = [
    "PCA",
    "EixoError",
    "EixoWarning",
    "ReadingPlan",
    "Result",
    "example",
    "from_matrix",
    "inspect",
    "language",
    "load",
    "pca",
    "read",
    "save_figure",
    "set_language",
]


def __getattr__(name: str) -> Any:
    """scikit-learn takes longer to import than a whole analysis, so it waits for `eixo.PCA`."""
    if name != "PCA":
        raise AttributeError(f"module 'eixo' has no attribute {name!r}")
    from eixo.estimator.pca import PCA

    return PCA
