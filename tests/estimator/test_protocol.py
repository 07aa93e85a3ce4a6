"""scikit-learn's checks for any estimator."""

import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import eixo


@parametrize_with_checks([eixo.PCA(), eixo.PCA(2, whiten=True, scale=True)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_array_api_checks():
    """They skip unless a setting is made before SciPy is imported."""
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "checks and array_api_strict"]
    settings = {**os.environ, "SCIPY_ARRAY_API": "1"}
    ran = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout
    assert "passed" in ran.stdout


def test_routed_weights_pass_by_unless_asked_for():
    from sklearn import config_context
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline

    table, weights = np.random.default_rng(0).normal(size=(40, 4)), np.arange(1.0, 41)
    with config_context(enable_metadata_routing=True):
        last = LinearRegression().set_fit_request(sample_weight=True)
        asking = eixo.PCA(2).set_fit_request(sample_weight=True)
        for step, used in ((eixo.PCA(2), None), (asking, weights)):
            make_pipeline(step, last).fit(table, table[:, 0], sample_weight=weights)
            assert np.allclose(step.mean_, np.average(table, axis=0, weights=used))


@pytest.mark.parametrize("wrong", [{"n_components": 2.0}, {"n_components": [2]}, {"scale": 1}])
def test_a_wrong_parameter_is_refused_after_an_equal_right_one(wrong):
    table = np.random.default_rng(0).normal(size=(10, 3))
    estimator = eixo.PCA(2, scale=True).fit(table)
    with pytest.raises(ValueError, match=f"The '{next(iter(wrong))}' parameter of PCA"):
        estimator.set_params(**wrong).fit(table)
