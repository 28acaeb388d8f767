"""Undo, receipts, the guard and the panel. A client sends this to Blender, where one copy runs at a time."""
