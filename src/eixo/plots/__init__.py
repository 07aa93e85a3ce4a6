"""The geometry of each figure as plain data, and the code that draws it."""
