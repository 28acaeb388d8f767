"""Importing assets, and moving files over the link."""
