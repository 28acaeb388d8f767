ship, camera = D.objects["Ship"], C.scene.camera
C.scene.frame_start, C.scene.frame_end = 1, 120


def path(t):
    return Vector((4 * math.sin(t * math.tau), 16 - 32 * t, 1.5 * math.cos(t * math.tau) + 1.5))


places, turns = {}, {}
for frame in range(0, 121, 10):
    t = frame / 120
    turn = (path(t + 0.01) - path(t)).to_track_quat("-Y", "Z").to_euler()
    turn.rotate_axis("Y", -0.7 * math.sin(t * math.tau))  # bank into the curves
    places[frame], turns[frame] = path(t), turn
kit.keys(ship, "location", places)
kit.keys(ship, "rotation_euler", turns)

# The lights fly along, and the camera keeps the ship in its frame.
for lamp in D.collections["Burin Lights"].objects:
    follow = lamp.constraints.new("COPY_LOCATION")
    follow.target, follow.use_offset = ship, True
camera.constraints.new("TRACK_TO").target = ship
kit.keys(camera, "location", {0: (16, 4, 8), 60: (11, -12, 7), 120: (14, -20, 9)})
C.scene.frame_set(60)
