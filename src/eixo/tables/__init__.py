"""Files and frames as labelled blocks of numbers."""
