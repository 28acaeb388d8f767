"""Making and placing objects."""
