"""How many components to keep: the rules, and the recommendation."""
