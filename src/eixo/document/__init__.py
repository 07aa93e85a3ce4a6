"""What an analysis hands to a report: sections, tables and chapters, as plain data."""
