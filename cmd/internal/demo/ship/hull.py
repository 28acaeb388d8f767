import itertools

D.objects.remove(D.objects["Cube"])
ship = D.objects.new("Ship", None)
C.collection.objects.link(ship)

# Each ring is (y, half width, half height, z); the nose points along -Y.
rings = [
    (-3.6, 0.04, 0.03, -0.08),
    (-2.7, 0.3, 0.17, -0.04),
    (-1.5, 0.55, 0.34, 0),
    (-0.2, 0.8, 0.48, 0.04),
    (1.2, 0.85, 0.5, 0.06),
    (2.1, 0.66, 0.4, 0.06),
    (2.3, 0.5, 0.3, 0.06),
]
bm = bmesh.new()
loops = [
    [bm.verts.new((w * math.cos(a), y, z + h * math.sin(a))) for a in (math.tau * (i + 0.5) / 8 for i in range(8))]
    for y, w, h, z in rings
]
for front, back in itertools.pairwise(loops):
    for i in range(8):
        bm.faces.new((front[i], back[i], back[i - 7], front[i - 7]))
bm.faces.new(loops[0])
bm.faces.new(loops[-1])
bmesh.ops.recalc_face_normals(bm, faces=bm.faces)
hull = D.objects.new("Hull", D.meshes.new("Hull"))
bm.to_mesh(hull.data)
hull.parent = ship
hull.modifiers.new("Bevel", "BEVEL").width = 0.03
C.collection.objects.link(hull)
kit.add("sphere", "Canopy", (0, -1.15, 0.3), (0.62, 1.9, 0.6), (0.1, 0, 0), parent=ship)
