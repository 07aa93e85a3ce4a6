"""PCA as a scikit-learn estimator."""
