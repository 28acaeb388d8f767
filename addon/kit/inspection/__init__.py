"""Facts about the scene and its datablocks."""
