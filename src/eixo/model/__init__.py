"""Fit a table with the user's settings, and hold the outcome in the frozen `Fit` record."""
