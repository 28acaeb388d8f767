along = (math.pi / 2, 0, 0)
for side, x in (("L", 1.25), ("R", -1.25)):
    engine = kit.add("cylinder", f"Engine.{side}", (x, 1.3, 0.1), (0.66, 0.66, 2), along, parent="Ship")
    engine.modifiers.new("Bevel", "BEVEL").width = 0.06
    kit.add("cone", f"Intake.{side}", (x, 0.1, 0.1), (0.42, 0.42, 0.5), along, parent="Ship")
    kit.add("cylinder", f"Nozzle.{side}", (x, 2.35, 0.1), (0.74, 0.74, 0.3), along, parent="Ship")
    kit.add("cylinder", f"Band.{side}", (x, 0.6, 0.1), (0.7, 0.7, 0.18), along, parent="Ship")
    kit.add("cone", f"Flame.{side}", (x, 3.25, 0.1), (0.5, 0.5, 1.6), (-math.pi / 2, 0, 0), parent="Ship")
