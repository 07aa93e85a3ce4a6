"""Figures: `geometry` computes each one as plain data, and `drawing` puts it on matplotlib Axes."""
