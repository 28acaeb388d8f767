SPAN = 2.6  # 2..4 step 0.3
SWEEP = 1.0  # -2..2
PAINT = "#f60"
white, dark = kit.material("white ceramic"), kit.material("titanium")
trim = kit.material("paint", name="Trim", color=PAINT)
D.objects.remove(D.objects["Cube"])
body = [(-3.6, 0.02), (-2.4, (0.36, 0.2)), (-0.8, (0.62, 0.4)), (1, (0.85, 0.42)), (2.4, (0.4, 0.2))]
hull = kit.loft("Hull", body, smooth=True, plane="xz", material=white)
kit.faces(hull, where=lambda f: f.y < -2.6).material(trim)
drop = [(0, 0), (0.4, 0.6, 2), (0.3, 1.6, 2), (0, 2.4)]
kit.lathe("Canopy", drop, between=((0, -2.1, 0.15), (0, 0.4, 0.42)), material="polished navy paint", parent=hull)
wing = [(0.2, -2), (0.9, -0.5, 1), (SPAN, SWEEP), (SPAN, SWEEP + 0.8), (1.3, 1.7, 0.5), (0.2, 2.1)]
fin = [(0.7, 0), (1.9, 1.2, 0.1), (2.4, 1.2), (2, 0)]
axis = {"at": (1.15, 0, 0.15), "rot": (-90, 0, 0)}
gun = [(0.03, -1.3), (0.04, -0.4), (0.13, 0, 1), (0.08, 1.1)]
stripe = kit.extrude("Stripe", wing, (-0.07, 0.07), material=trim)
kit.intersect(stripe, kit.box("Band", (SPAN - 0.7, -4, -1), (SPAN - 0.4, 4, 1), material=trim))
for part in (
    stripe,
    kit.extrude("Wing", wing, (-0.06, 0.06), bevel=0.03, material=white),
    kit.extrude("Fin", fin, 0.07, plane="yz", at=(1.15, 0, 0.4), rot=(0, 20, 0), material=white),
    kit.lathe("Engine", [(0.2, 0), (0.3, -0.3), (0.42, 0.3, 2), (0.42, 1.6), (0.3, 1.7)], material=trim, **axis),
    kit.lathe("Core", [(0, -0.6), (0.26, 0), (0.36, 2.2), (0.25, 2.6)], material=dark, **axis),
    kit.lathe("Flame", [(0.2, 2.6), (0.3, 3, 1), (0, 4.6)], material="glowing cyan", **axis),
    kit.lathe("Cannon", gun, at=(SPAN, SWEEP, 0), rot=(-90, 0, 0), material=dark),
):
    kit.attach([part, kit.mirror(part, "x")], hull)
