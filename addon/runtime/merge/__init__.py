"""Merging a change into the live scene, keeping what others have done since."""
