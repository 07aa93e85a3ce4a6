"""The scikit-learn protocol, turned into calls."""
