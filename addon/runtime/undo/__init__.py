"""Keeping each turn in one undo step."""
