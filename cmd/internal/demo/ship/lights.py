D.objects.remove(D.objects["Light"])
print(kit.light("cinematic", "Ship", camera=True))

world = C.scene.world
stars = kit.node(world, "ShaderNodeTexVoronoi", {"Scale": 90})
points = kit.node(world, "ShaderNodeMapRange", {0: stars, 1: 0.07, 2: 0})
background = next(n for n in world.node_tree.nodes if n.type == "BACKGROUND")
sky = kit.node(world, "ShaderNodeMix", {0: points, 1: (0.004, 0.008, 0.02), 2: (4, 4, 5)}, data_type="RGBA")
kit.connect(background, {"Color": sky})
