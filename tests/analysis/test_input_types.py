"""A type that eixo does not know is refused before any of it is read."""

from collections import UserDict

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import by_svd, correlated

VALUES = correlated(20, 3)


class DataArray:
    """As in xarray, it offers itself to Arrow as a long table."""

    dims, dtype = ("time", "place"), VALUES.dtype

    def __array__(self, dtype=None, copy=None):
        return VALUES

    def __arrow_c_stream__(self, requested_schema=None):
        return pl.DataFrame(VALUES).__arrow_c_stream__()

    def to_pandas(self): ...


class Dataset(UserDict):
    dims = ("time",)


class AnnData:
    """Each item of the real one is another, so NumPy never comes to a number."""

    shape = VALUES.shape

    def __len__(self):
        return len(VALUES)

    def __getitem__(self, index):
        pytest.fail("An item was read.")

    def to_df(self): ...


class OnDisk:
    """An array of another library, such as h5py or zarr."""

    dtype = VALUES.dtype

    def __array__(self, dtype=None, copy=None):
        return VALUES


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DataArray(), r"'DataArray'.*to_pandas\(\)"),
        (Dataset(a=VALUES[:, 0], b=VALUES[:, 1]), "'Dataset'.*Give one table"),
        (AnnData(), r"'AnnData'.*to_df\(\)"),
        ([AnnData(), AnnData()], "list of tables"),
        (iter(VALUES), "'iterator'.*Give one table"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_unknown_type_is_refused_by_every_call(data, message):
    result = eixo.pca(VALUES, 2)
    calls = [eixo.pca, eixo.from_matrix, result.project, result.reconstruct]
    for call in [*calls, lambda new: result.outliers(new=new)]:
        with pytest.raises(eixo.EixoError, match=message):
            call(data)


@pytest.mark.parametrize(
    "data",
    [
        VALUES.tolist(),
        tuple(VALUES),
        np.ma.array(VALUES),
        np.rec.fromarrays(VALUES.T),
        OnDisk(),
        pd.DataFrame(VALUES, columns=["dims", "dtype", "shape"]),
        pl.DataFrame(VALUES).lazy(),
        pl.DataFrame(VALUES).to_arrow(),
        pl.DataFrame(VALUES).to_dicts(),
        dict(zip("abc", VALUES.T, strict=True)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_known_types_are_accepted(data):
    assert_allclose(eixo.pca(data).eigenvalues, by_svd(VALUES)[0])
