"""Put labels on arrays. pandas is imported on first use, as the summary can do without it."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from eixo.arrays import AnyArray, Selection
from eixo.messages import _
from eixo.model.fit import Fit, remember

if TYPE_CHECKING:
    import pandas as pd

Labelled = TypeVar("Labelled", "pd.DataFrame", "pd.Series[Any]")


def component_names(count: int, prefix: str = "PC") -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def component_index(count: int) -> "pd.Index[str]":
    return _component_index(count).copy()


@lru_cache(maxsize=16)
def _component_index(count: int) -> "pd.Index[str]":
    import pandas as pd

    return pd.Index(component_names(count))


def variable_index(fit: Fit) -> "pd.Index[Any]":
    return _variable_index(fit).copy()


@remember
def _variable_index(fit: Fit) -> "pd.Index[Any]":
    import pandas as pd

    return pd.Index(fit.variables)


def row_index(fit: Fit, rows: Selection | None = None) -> "pd.Index[Any]":
    """Return the labels of the given rows, or by default those of the active rows."""
    data = fit.require_data(_("row labels"))
    return data.labels.index[data.active if rows is None else rows]


def frame(values: AnyArray, index: Any, columns: Any = None) -> "pd.DataFrame":
    """Wrap the array in a DataFrame without a copy. By default the columns are PC1, PC2, ..."""
    import pandas as pd

    columns = component_index(values.shape[1]) if columns is None else columns
    return pd.DataFrame(values, index=copy(index), columns=columns, copy=False)


def columns_frame(columns: Mapping[str, Any], index: Any) -> "pd.DataFrame":
    """Build a DataFrame from copies of the named columns."""
    import pandas as pd

    return pd.DataFrame(dict(columns), index=copy(index))


def series(values: AnyArray, index: Any, name: str) -> "pd.Series[Any]":
    import pandas as pd

    return pd.Series(values, index=index, name=name, copy=False)


def unchanging(build: Callable[[Any], Labelled]) -> Callable[[Any], Labelled]:
    """Cache the frame of a property. Each caller gets a shallow copy, which is safe to edit."""
    key = f"_{build.__name__}_frame"

    @wraps(build)
    def hand_out(self: Any) -> Labelled:
        if key not in vars(self):
            vars(self)[key] = build(self)
        shared: Labelled = vars(self)[key]
        # A Dask frame is lazy and holds no values to edit, so it needs no copy.
        return shared if hasattr(shared, "dask") else shared.copy(deep=False)

    return hand_out
