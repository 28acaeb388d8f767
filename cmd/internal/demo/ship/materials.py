def parts(*starts):
    return [o for o in D.objects["Ship"].children if o.name.startswith(starts)]


kit.material("dark titanium", parts("Engine", "Cannon", "Vents", "Nozzle"))
kit.material("orange paint", parts("Fins", "Wing tips", "Canards", "Band", "Intake", "Pod"))
kit.material("polished navy paint", "Canopy")
kit.material("glowing cyan", parts("Flame"), color="#1e9bff")
