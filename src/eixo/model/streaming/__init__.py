"""Fit a table that is read in chunks, and read its rows again when an analysis needs them."""
