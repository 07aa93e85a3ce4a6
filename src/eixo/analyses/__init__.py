"""A folder for each analysis: its formulas, result, figure, sentences and tables."""
