"""The SVG back end, which needs no matplotlib. `figure.draw` turns a chart into markup."""
