"""The export_asset tool. All but `request` runs in a background Blender, on a copy that it may ruin."""
