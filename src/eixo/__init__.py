"""Principal component analysis that you can check, understand and publish."""
