"""Recognising what undo cannot take back. This catches accidents; it is no sandbox."""
