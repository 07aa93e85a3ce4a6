"""Chores of development, which are not part of the package."""
