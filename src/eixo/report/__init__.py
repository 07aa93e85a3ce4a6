"""Summaries and exported tables."""
