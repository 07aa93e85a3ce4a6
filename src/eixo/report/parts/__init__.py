"""What each analysis adds to the summary, the JSON object and the exported files."""
