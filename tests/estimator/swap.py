"""A pytest plugin that runs scikit-learn's own PCA tests on eixo's estimator.

`make test-sklearn` uses it.
"""

import pytest
import sklearn.decomposition

import eixo

sklearn.decomposition.PCA = eixo.PCA

HINT = "a solver hint restricts nothing"
# docs/estimator.md lists each of these.
DELIBERATE = {
    "test_array_api_error_and_warnings_on_unsupported_params": HINT,
    "test_n_components_mle_error": HINT,
    "test_n_components_none": HINT,
    "test_pca_svd_solver_auto": HINT,
    "test_pca_validation": HINT,
    "test_sparse_pca_solver_error": HINT,
    "test_pca_score": "whitening does not change the likelihood",
    "test_pca_n_components_mostly_explained_variance_ratio": "a share that is reached is enough",
}


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := DELIBERATE.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason))
