"""Node trees of every kind."""
