"""How well each number of components predicts a target, on rows that the fit has not seen."""
