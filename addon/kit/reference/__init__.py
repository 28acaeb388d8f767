"""Facts about Blender's API, and the fixes that go with an error."""
