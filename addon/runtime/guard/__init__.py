"""Asking before a script does what undo cannot take back."""
