"""Finding out what changed."""
