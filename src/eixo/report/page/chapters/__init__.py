"""What the page says. Each function gives a chapter, or None where it does not apply."""
