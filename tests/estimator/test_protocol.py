"""scikit-learn's checks for any estimator."""

import os
import subprocess
import sys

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
