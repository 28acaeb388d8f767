"""The kit's geometry that needs no Blender. It is run by path, since importing the kit imports bpy."""

import math
import random
import runpy
from collections import Counter
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

MODELLING = Path(__file__).parents[1] / "kit/modelling"
profiles = SimpleNamespace(**runpy.run_path(MODELLING / "profiles.py"))
surface = runpy.run_path(MODELLING / "isosurface.py")["surface"]


def area(loop):
    return sum(ax * by - bx * ay for (ax, ay), (bx, by) in pairwise(loop + loop[:1])) / 2


@pytest.mark.parametrize(("given", "radius"), [(0, 0), (0.5, 0.5), (1, 1), (9, 1)])
def test_corners_are_rounded_as_far_as_there_is_room(given, radius):
    assert area(profiles.rect(4, 2, given)) == pytest.approx(8 - (4 - math.pi) * radius**2, rel=0.004)


def test_an_arc_through_three_points_stays_on_their_circle():
    rng = random.Random(1)
    for degrees in [(0, 90, 180), (0, 180, 270), *(sorted(rng.sample(range(0, 360, 5), 3)) for _ in range(200))]:
        given = [(1 + 2 * math.cos(math.radians(d)), 7, 2 * math.sin(math.radians(d))) for d in degrees]
        arc = profiles.arc(*given)
        assert [math.dist(point, (1, 7, 0)) for point in arc] == pytest.approx([2] * len(arc)), degrees
        length = sum(map(math.dist, arc, arc[1:]))
        assert length == pytest.approx(2 * math.radians(degrees[2] - degrees[0]), rel=0.003), degrees
        assert (*arc[0], *arc[-1]) == pytest.approx((*given[0], *given[2]))


@pytest.mark.parametrize("closed", [False, True])
def test_splines_and_divided_lines_keep_their_points(closed):
    rng = random.Random(2)
    for _ in range(50):
        points = [(rng.random(), rng.random(), rng.random()) for _ in range(rng.randint(3, 9))]
        divided = profiles.divided(points, 20, closed)
        assert len(divided) == 20
        for line in (divided, profiles.spline(points, closed=closed)):
            assert max(min(math.dist(point, other) for other in line) for point in points) < 1e-9, points


def test_joined_lists_lose_their_repeats():
    half = profiles.arc((0, 0), 1, 0, 180)
    assert profiles.outline([(1, 0), *half, (-1, 0), (1, 0)]) == [(1, 0), *half[1:]]


@pytest.mark.parametrize("bad", [3, [], "abc", [1, 2], [(0, 0), (0, 0), (1, 1)], [(0, 0), (1, 0), (math.nan, 1)]])
def test_what_is_no_outline_is_refused(bad):
    with pytest.raises(ValueError, match="give"):
        profiles.outline(bad)


def test_a_surface_is_closed_and_lies_where_the_field_is_zero():
    centres = [(0.03, 0, 0), (5, 1, -2)]

    def field(point):
        return min(math.dist(point, centre) for centre in centres) - 1

    points, quads = surface(field, centres, 0.2)
    assert max(abs(field(point)) for point in points) < 0.002
    edges = Counter(edge for quad in quads for edge in pairwise(quad + quad[:1]))
    assert all(count == 1 == edges[b, a] for (a, b), count in edges.items())
    assert len(points) - len(edges) // 2 + len(quads) == 4  # two spheres


def test_a_surface_stays_closed_where_parts_nearly_touch():
    rng = random.Random(3)
    for _ in range(10):
        centres = [(rng.uniform(0, 4), rng.uniform(0, 4), rng.uniform(0, 4)) for _ in range(12)]
        _, quads = surface(lambda point, centres=centres: min(math.dist(point, c) for c in centres) - 0.8, centres, 0.4)
        edges = Counter(edge for quad in quads for edge in pairwise(quad + quad[:1]))
        assert edges and all(count == 1 == edges[b, a] for (a, b), count in edges.items()), centres


@pytest.mark.parametrize("seed", range(30))
def test_a_wall_is_as_thick_as_asked_everywhere(seed):
    chance, walls = random.Random(seed), SimpleNamespace(**runpy.run_path(MODELLING / "walls.py"))
    side = profiles.spline([(chance.uniform(0.6, 1.4), z) for z in range(5)])
    profile = [(0, 0), *side][:: chance.choice([1, -1])]
    inside = walls.hollowed(profile, 0.1)[len(profile) :]
    for point in inside:
        nearest = min(walls._distance(point, a, b) for a, b in pairwise(profile))
        assert 0.09 < nearest < 0.15
    assert 0.5 < -walls.swept_volume(inside) / walls.swept_volume(profile) < 0.9
