"""Keys, paths and cameras."""
