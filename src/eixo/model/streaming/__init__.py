"""Fit a stream, and go back to its rows."""
