"""The matplotlib back end. `figure.draw` puts a chart on Axes."""
