"""What the user has pointed at, for the summary of the scene and for scripts."""
