"""scikit-learn's checks for any estimator."""

from sklearn.utils.estimator_checks import parametrize_with_checks

import eixo


@parametrize_with_checks([eixo.PCA(), eixo.PCA(2, whiten=True, scale=True)])
def test_estimator_checks(estimator, check):
    check(estimator)
