"""Burin's tab in Blender's sidebar."""
