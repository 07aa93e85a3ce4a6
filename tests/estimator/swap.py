"""A pytest plugin that puts eixo's estimator in the place of scikit-learn's."""

import sklearn.decomposition

import eixo

sklearn.decomposition.PCA = eixo.PCA
