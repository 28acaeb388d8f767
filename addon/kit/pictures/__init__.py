"""Quick pictures of the scene."""
