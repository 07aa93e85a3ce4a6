"""Arrays to eigenpairs, as pure functions."""
