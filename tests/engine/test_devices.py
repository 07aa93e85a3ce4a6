"""The array API path, on devices whose arrays NumPy cannot read."""

import pickle

import array_api_strict as xp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import eixo
from eixo import devices
from eixo.solvers import costs
from tests.oracles import by_svd, correlated

GPU = xp.Device("device1")
shapes = pytest.mark.parametrize("shape", [(400, 60), (60, 400)], ids=["tall", "wide"])


def host(array):
    return np.from_dlpack(array)


@pytest.fixture(params=["direct", "krylov"])
def _either_route(request, monkeypatch):
    monkeypatch.setattr(devices, "DEVICE_BLOCK_CELLS", 2**12)
    if request.param == "krylov":
        monkeypatch.setattr(costs, "cross_product", lambda problem: 1e3)


@pytest.fixture
def fetched(monkeypatch):
    """The size of each array that leaves the device."""
    sizes, fetch = [], devices.Device.fetch

    def counting(device, array):
        sizes.append(array.size)
        return fetch(device, array)

    monkeypatch.setattr(devices.Device, "fetch", counting)
    return sizes


@shapes
@pytest.mark.usefixtures("_either_route")
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int32])
def test_an_array_is_analysed_where_it_is(shape, dtype, fetched):
    table = (correlated(*shape) * 100 + 1e6).astype(dtype)
    eigenvalues, loadings, scores = by_svd(table)
    result = eixo.pca(xp.asarray(table, device=GPU), 3)
    assert_allclose(result.eigenvalues, eigenvalues[:3], rtol=1e-8)  # float64 products throughout
    assert_allclose(result.loadings, loadings[:, :3], atol=1e-6)
    assert_allclose(result.scores, scores[:, :3], atol=1e-5)
    assert max(fetched) < table.size / 3


@shapes
@pytest.mark.usefixtures("_either_route")
def test_host_data_moves_in_blocks(shape, fetched):
    table, repeats = correlated(*shape), np.arange(shape[0]) % 3
    result = eixo.pca(table, 3, weights=repeats, ddof=0, transform="snv", device=GPU)
    rows = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, ddof=1, keepdims=True)
    assert_allclose(result.eigenvalues, by_svd(rows.repeat(repeats, axis=0))[0][:3], rtol=1e-8)
    assert fetched


def test_gaps_constants_and_projection():
    table = np.c_[correlated(50, 4), np.ones(50)]
    table[3, 1] = np.nan
    array = xp.asarray(table, device=GPU)
    eigenvalues, _, scores = by_svd(np.delete(table, 3, axis=0)[:, :4])
    with pytest.warns(eixo.EixoWarning):
        result = eixo.pca(array)
    assert_allclose(result.eigenvalues, eigenvalues, rtol=1e-8)
    assert_allclose(result.scores.drop(3), scores, atol=1e-8)
    assert_allclose(result.project(array[:3, :]), scores[:3], atol=1e-8)


def test_a_changed_array_is_an_error():
    array = xp.asarray(correlated(50, 4), device=GPU)
    result = eixo.pca(array)
    array[7, 2] += 1e-9
    with pytest.raises(eixo.EixoError, match="changed since the fit"):
        _ = result.scores


@pytest.mark.parametrize("name", ["device1", "no_float64"])
def test_the_estimator_answers_on_the_device(name):
    table, where = correlated(80, 5).astype(np.float32), xp.Device(name)
    array = xp.asarray(table, device=where)
    eigenvalues, _, scores = by_svd(table, scale=False)
    model = eixo.PCA(whiten=True).fit(array)
    whitened = pickle.loads(pickle.dumps(model)).transform(array)
    back = model.inverse_transform(whitened)
    for answer in (model.components_, whitened, back, model.score_samples(array)):
        assert (answer.device, answer.dtype) == (where, xp.float32)
    assert_allclose(host(whitened), scores / np.sqrt(eigenvalues), atol=1e-4)
    assert_allclose(host(back), table, atol=1e-4)
    assert_allclose(host(model.get_covariance()), np.cov(table.T), atol=1e-4)


def test_the_estimator_moves_host_data_and_answers_on_the_host(fetched):
    table = correlated(80, 5)
    assert_allclose(eixo.PCA(device=GPU).fit_transform(table), by_svd(table, False)[2], atol=1e-8)
    assert fetched


def test_a_device_that_is_not_there(eixo_command):
    with pytest.raises(eixo.EixoError, match='device="cuda:99" cannot be used'):
        eixo.pca(correlated(9, 3), device="cuda:99")
    refused = eixo_command("analyze", "--example", "students", "--device", "cuda:99", status=1)
    assert "--device cuda:99 cannot be used" in refused.stderr
    eixo_command("analyze", "--example", "students", "--device", "cpu")
