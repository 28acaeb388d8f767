"""Sorting files into texture sets. The package is loaded by path, since importing the kit imports bpy."""

import importlib
import random
import sys
from pathlib import Path
from types import ModuleType

import pytest

sys.modules["looks"] = ModuleType("looks")
sys.modules["looks"].__path__ = [str(Path(__file__).parents[1] / "kit/looks")]
texture_sets = importlib.import_module("looks.texture_sets")

# For each library: a pattern, and what each map is used for. A minus marks an inverted map.
NAMINGS = {
    "ambientCG": (
        "{set}_2K-JPG_{map}.jpg",
        "Color=colour NormalGL=normal NormalDX= Roughness=roughness Metalness=metal AmbientOcclusion=occlusion "
        "Displacement=height Opacity=alpha Emission=emission",
    ),
    "Poly Haven": (
        "textures/{set}_{map}_1k.png",
        "col_1=colour col_2= nor_gl=normal nor_dx= arm=metal.B,occlusion.R rough=roughness disp=height rough_ao=",
    ),
    "Poliigon": (
        "{set}_{map}_2K_METALNESS.png",
        "COL=colour AO=occlusion METALNESS=metal NRM= NRM16=normal ROUGHNESS=roughness DISP16=height BUMP=",
    ),
    "older Poliigon": ("REGULAR/3K/{set}_{map}_3K.jpg", "COL_VAR1=colour COL_VAR2= GLOSS=-roughness REFL= NRM=normal"),
    "Quixel": (
        "{set}_vgvlbhqn_4K_{map}.jpg",
        "Albedo=colour Cavity= Gloss= Roughness=roughness Specular= Normal_LOD0=normal Normal_LOD1= NormalBump= "
        "Metalness=metal Translucency=",
    ),
    "Quixel's plants": ("T_{set}_2K_{map}.png", "B-O=colour,alpha.A N-T=normal DpR=height.R,roughness.G"),
    "short words": ("{set}_{map}.png", "Alb=colour Nrm_16bit_DX=-normal Mtl=metal Hgt=height Emis=emission"),
    "Substance": (
        "{set}_{map}.png",
        "Base_Color=colour Mixed_AO=occlusion Normal_DirectX=-normal Metallic=metal Roughness=roughness Height=height",
    ),
    "Substance for Unreal": (
        "{set}_{map}.tga",
        "BaseColor=colour OcclusionRoughnessMetallic=occlusion.R,roughness.G,metal.B Emissive=emission",
    ),
    "Unity": ("{set} {map}.PNG", "AlbedoTransparency=colour,alpha.A MaskMap=metal.R,occlusion.G,-roughness.A"),
    "letters": ("T_{set}_{map}.png", "D=colour N=normal RMA=roughness.R,metal.G,occlusion.B"),
    "map first": ("{map}-{set}.png", "albedo=colour normal=normal roughness=roughness ao=occlusion"),
    "a folder for each set": ("{set}/maps/{map}.png", "color=colour normal=normal gloss=-roughness"),
}
NAMES = [
    "Oak",
    "Metal_Plate",
    "Rough_Wood",
    "Metal049A",
    "Rusty_Metal",
    "Cube",
    "ColorTiles",
    "Arm Chair",
    "Béton",
    "gunmetal",
]


def files_of(naming, name):
    pattern, maps = NAMINGS[naming]
    pairs = (entry.split("=") for entry in maps.split())
    return {pattern.format(set=name, map=word): set(filter(None, uses.split(","))) for word, uses in pairs}


def uses_in(sets):
    found = {path.as_posix(): set() for one in sets for path in one.unused}
    for role, source in (item for one in sets for item in one.maps.items()):
        use = "-" * source.is_inverted + role + f".{source.channel}".replace(".RGB", "")
        found.setdefault(source.path.as_posix(), set()).add(use)
    return found


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("naming", NAMINGS)
def test_each_map_finds_its_role_whatever_the_set_is_called(naming, name):
    files = files_of(naming, name)
    sets, strays = texture_sets.sort_into_sets(files)
    assert (len(sets), strays, uses_in(sets)) == (1, {}, files)


@pytest.mark.parametrize("seed", range(60))
def test_sets_in_one_folder_keep_apart_in_any_order(seed):
    pick = random.Random(seed)
    files = {}
    for name in pick.sample(NAMES, 3):
        files |= files_of(pick.choice(list(NAMINGS)), name)
    sets, strays = texture_sets.sort_into_sets(pick.sample(list(files), len(files)))
    assert (len(sets), strays, uses_in(sets)) == (3, {}, files)


@pytest.mark.parametrize("seed", range(40))
def test_every_image_is_either_used_or_named(seed):
    pick = random.Random(seed)
    parts = "col metal Rough N d 1001 1002 1024 2K preview _ _ . - / ² ٣ é 7 NormalDX arm specular".split()
    files = {Path("x" + "".join(pick.choices(parts, k=pick.randint(0, 6))) + "a.png") for _ in range(60)}
    sets, strays = texture_sets.sort_into_sets(files)
    sources = [source for one in sets for source in one.maps.values()]
    used = {source.path for source in sources} | {path for source in sources for _, path in source.tiles}
    unused = [*strays, *(path for one in sets for path in one.unused)]
    assert sorted([*used, *unused]) == sorted(filter(texture_sets.is_image, files))


@pytest.mark.parametrize(
    ("files", "maps"),
    [
        ("Metal032.png Metal032_2K_Normal.png Metal032_PREVIEW.png", {"normal": "Metal032_2K_Normal.png"}),
        ("Rough_Wood_Color.png Rough_Wood.png Rough_Wood_Sphere.png", {"colour": "Rough_Wood_Color.png"}),
        ("Metal_Plate_Color.png Metal_Plate_notes.png ._Metal_Plate_ao.png", {"colour": "Metal_Plate_Color.png"}),
        ("oakdiffuse.png oaknormal.png", {"colour": "oakdiffuse.png", "normal": "oaknormal.png"}),
        ("oak_color.png normal.png", {"colour": "oak_color.png", "normal": "normal.png"}),
        ("Ivy_COL_2K.png Ivy_MASK_2K.png", {"colour": "Ivy_COL_2K.png", "alpha": "Ivy_MASK_2K.png"}),
        ("brick.jpg brick_n.jpg", {"colour": "brick.jpg", "normal": "brick_n.jpg"}),
        ("1K/a_col_1k.png 4K/a_col_4k.png 8K/a_col_8k.png Previews/a_ao.png", {"colour": "4K/a_col_4k.png"}),
        ("a_col_1024.png a_col_2048.png", {"colour": "a_col_2048.png"}),
        ("Color/oak.png Normal/oak.png", {"colour": "Color/oak.png", "normal": "Normal/oak.png"}),
        (
            "Oak_COL_2K_METALNESS.png Oak_AO_2K_METALNESS.png",
            {"colour": "Oak_COL_2K_METALNESS.png", "occlusion": "Oak_AO_2K_METALNESS.png"},
        ),
        ("Oak_COL_2K_METALNESS.png Oak_COL_2K_SPECULAR.png", {"colour": "Oak_COL_2K_METALNESS.png"}),
        ("Oak_COL_2K_METALNESS.png", {"colour": "Oak_COL_2K_METALNESS.png"}),
    ],
)
def test_the_right_file_is_chosen(files, maps):
    (found,), _ = texture_sets.sort_into_sets(files.split())
    assert {role: source.path.as_posix() for role, source in found.maps.items()} == maps


def test_plain_pictures_are_no_set():
    sets, strays = texture_sets.sort_into_sets(["rock_b.png", "rock_c.png", "rock_e.png", "photo.jpg", "color.txt"])
    assert (sets, len(strays)) == ([], 4)


@pytest.mark.parametrize("pattern", ["Body_{map}.{tile}.png", "Body_{tile}_{map}.png"])
def test_tiles_make_one_map(pattern):
    files = [pattern.format(map=word, tile=tile) for word in ("BaseColor", "Normal") for tile in (1001, 1002, 1024)]
    (found,), _ = texture_sets.sort_into_sets(files)
    assert [[number for number, _ in source.tiles] for source in found.maps.values()] == [[1001, 1002, 1024]] * 2


@pytest.mark.parametrize(("name", "chosen"), [("Lid", "crate lid"), ("M_Oak.001", "oak"), ("Crate", None), ("", None)])
def test_a_name_chooses_only_the_set_that_it_singles_out(name, chosen):
    sets, _ = texture_sets.sort_into_sets(["Crate_Lid_col.png", "Crate_Body_col.png", "Oak_col.png"])
    assert getattr(texture_sets.best_match(sets, name), "name", None) == chosen


def test_the_first_tile_alone_is_a_plain_image():
    (found,), _ = texture_sets.sort_into_sets(["Body_BaseColor.1001.png", "Body_Normal.1001.png"])
    assert {role: source.tiles for role, source in found.maps.items()} == {"colour": (), "normal": ()}
