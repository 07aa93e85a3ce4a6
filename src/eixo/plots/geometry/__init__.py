"""What each figure shows, as frozen arrays and finished text. Nothing here imports matplotlib."""
