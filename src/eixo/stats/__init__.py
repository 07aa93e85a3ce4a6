"""What follows from a fit, a module for each analysis."""
