kit.keys("Hull", ry={1: 15, 60: -15, 120: 15}, cycle=True)
kit.light("cinematic", "Hull", camera=True)
planet = kit.add("sphere", "Planet", (-27, 22, -4), 12, segments=64, material="#4ad matte paint")
for inner, outer in (7.5, 9.4), (9.8, 10.8):
    band = [(inner, 0), (outer, 0), (outer, 0.05)]
    kit.lathe("Ring", band, at=planet.location, rot=(18, -12, 0), closed=True, segments=96, material="#fda paint")
