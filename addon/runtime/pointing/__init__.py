"""Noticing where the user points: annotation strokes and the 3D cursor."""
