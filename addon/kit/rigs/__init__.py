"""Armatures, weights and IK."""
