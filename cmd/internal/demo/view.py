"""Sets up the demo's Blender: no splash, and a quiet viewport that frames the ship."""

import bpy
from mathutils import Euler

bpy.context.preferences.view.show_splash = False
view = next(area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D").spaces[0]
view.overlay.show_extras = view.overlay.show_relationship_lines = view.overlay.show_cursor = False
view.overlay.show_floor = view.overlay.show_axis_x = view.overlay.show_axis_y = False
view.shading.background_type, view.shading.background_color = "VIEWPORT", (0.008, 0.012, 0.028)
view.shading.show_cavity = True
view.region_3d.view_location, view.region_3d.view_distance = (0, 0, 0.9), 9.5
view.region_3d.view_rotation = Euler((1.05, 0, 0.6)).to_quaternion()
