def plate(name, outline, thickness):
    mesh = D.meshes.new(name)
    mesh.from_pydata(outline, [], [range(len(outline))])
    part = D.objects.new(name, mesh)
    part.parent = D.objects["Ship"]
    C.collection.objects.link(part)
    solid = part.modifiers.new("Solidify", "SOLIDIFY")
    solid.thickness, solid.offset = thickness, 0
    part.modifiers.new("Bevel", "BEVEL").width = 0.025
    part.modifiers.new("Mirror", "MIRROR")


plate("Wings", [(0.5, -1.1, 0), (1.5, 0.2, -0.06), (3.3, 1.3, -0.17), (3.3, 2.1, -0.17), (0.6, 1.8, 0)], 0.11)
plate("Fins", [(0.4, 0.6, 0.35), (0.95, 2, 1.5), (0.95, 2.55, 1.5), (0.4, 2, 0.35)], 0.07)
plate("Canards", [(0.2, -2.6, -0.04), (1, -1.85, -0.04), (1, -1.6, -0.04), (0.3, -1.7, -0.04)], 0.05)
plate("Wing tips", [(3.28, 1, -0.17), (3.55, 1.9, 0.45), (3.55, 2.3, 0.45), (3.28, 2.15, -0.17)], 0.06)
