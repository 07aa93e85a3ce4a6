"""Read a file as its author meant it."""
