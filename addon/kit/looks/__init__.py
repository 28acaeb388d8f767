"""Materials and lights."""
