along = (math.pi / 2, 0, 0)
for side, x in (("L", 2.5), ("R", -2.5)):
    kit.add("cylinder", f"Cannon.{side}", (x, 0.2, -0.2), (0.07, 0.07, 1.8), along, parent="Ship", segments=12)
    kit.add("sphere", f"Pod.{side}", (x, 1.2, -0.18), (0.3, 1.3, 0.3), parent="Ship")
vents = kit.add("cube", "Vents", (0, 0.15, 0.52), (0.42, 0.09, 0.06), parent="Ship")
row = vents.modifiers.new("Row", "ARRAY")
row.count, row.relative_offset_displace = 7, (0, 2, 0.04)
