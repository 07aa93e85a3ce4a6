"""The geometry of each figure, drawn as SVG."""
