"""Whole copies of the scene, for checkpoints, saves and renders."""
