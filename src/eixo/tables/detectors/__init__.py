"""Small functions that look at a table of any source, and return findings with their evidence."""
