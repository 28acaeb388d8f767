"""What a second Blender runs on a copy. It imports only itself and runtime/common."""
