"""How much a fit would change with another sample of rows."""
