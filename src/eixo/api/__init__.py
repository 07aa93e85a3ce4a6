"""The public functions and the result: delegation and labels, no arithmetic."""
