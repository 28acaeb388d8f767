"""Putting objects where they belong, by their shapes and not by their origins."""
