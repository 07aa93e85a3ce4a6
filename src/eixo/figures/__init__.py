"""The figures: each module goes from a fit, or from the result of an analysis, to marks."""
