"""Keeping the files that scripts replace, and putting them back."""
