"""Recipes: named scripts that are kept in the file, and rebuilt in place."""
