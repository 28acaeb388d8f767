"""What each of Blender's operators does outside undo.

A test lists the operators that take a path or that bake, free, save, delete and so on, and fails on any that is
missing here.
"""

import fnmatch
import functools
import os
import re
from collections.abc import Callable
from typing import Any

import bpy

from . import cache_effects as caches
from . import files, renders
from .effect import Effect, on_each, resolve

# A function finds the effects from the operator's options. A string is the kind of its one effect.
Rule = Callable[[dict[str, Any]], list[Effect]] | str

FILE_LOADERS = re.compile(
    r"wm\.(open_mainfile|revert_mainfile|read_homefile|read_factory_settings|recover_last_session|recover_auto_save)"
)
_PATH_NAME = re.compile(r"file_?(path|name)|directory|folder|(^|_)dir$|^(out(put)?_|export_)?(path|file)$")
_READS_BY_NAME = re.compile(r"(^|[._])import([._]|$)")
_WRITES_BY_NAME = re.compile(r"(^|[._])(export|save)([._]|$)")


def _harmless(_options: dict[str, Any]) -> list[Effect]:
    return []


def _writes(option: str) -> Rule:
    return lambda options: on_each("write", [resolve(options[option])])


_ONLY_READ_FILES = """
    brush.asset_load_preview  buttons.directory_browse  buttons.file_browse  cachefile.layer_add  cachefile.open
    cachefile.reload  clip.open  clip.reload  ed.lib_id_load_custom_preview  file.find_missing_files  font.open
    font.text_paste_from_file  graph.sound_bake  graph.sound_to_samples  image.file_browse  image.open
    image.import_as_mesh_planes  image.open_images  image.reload  image.replace  import_*  node.add_file  node.add_image
    node.add_import_node  object.collection_external_asset_drop  object.drop_named_image  object.empty_image_add
    object.load_background_image  object.load_reference_image  object.volume_import  paint.image_from_view
    scene.freestyle_module_open  script.execute_preset  script.python_file_run  sequencer.change_path
    sequencer.image_strip_add  sequencer.movie_strip_add  sequencer.reload  sequencer.sound_strip_add  sound.open
    sound.open_mono  text.open  text.reload  view3d.background_image_add  view3d.camera_background_image_add
    wm.append  wm.drop_blend_file  wm.drop_import_file  wm.*_import  wm.*_import_svg  wm.id_linked_relocate
    wm.lib_reload  wm.lib_relocate  wm.link  workspace.append_activate
"""
_PACK_INTO_THE_BLEND = """
    file.pack_all  file.pack_libraries  image.pack  object.geometry_node_bake_pack_single  object.multires_external_pack
    sound.pack
"""
_BAKE_IN_MEMORY = """
    action.bake_keys  anim.channels_bake  fluid.pause_bake  gpencil.bake_grease_pencil_animation
    gpencil.bake_mesh_animation  graph.bake  graph.bake_keys  grease_pencil.bake_grease_pencil_animation  nla.bake
    object.bake_image  object.lightprobe_cache_bake  object.lightprobe_cache_free  object.lineart_bake_strokes
    object.lineart_bake_strokes_all  object.simulation_nodes_cache_calculate_to_frame  ptcache.bake_from_cache
    rigidbody.bake_to_keyframes  scene.light_cache_bake  scene.light_cache_free  sound.bake_animation
"""
_DELETE_SCENE_DATA = """
    action.delete  anim.channels_delete  anim.keyframe_delete*  armature.delete  asset.catalog_delete
    clip.delete_marker  clip.delete_track  clip.graph_delete_*  clip.keyframe_delete  console.delete  constraint.delete
    curve.delete  curves.delete  font.delete  gpencil.*delete*  graph.delete  graph.driver_delete_invalid
    graph.fmodifier_delete  grease_pencil.*delete*  info.report_delete  marker.delete  mask.delete
    mball.delete_metaelems  mesh.delete*  mesh.polybuild_delete_at_cursor  nla.delete  nla.tracks_delete  node.delete*
    object.delete  object.delete_fix_to_camera_keys  object.multires_higher_levels_delete  object.vertex_weight_delete
    outliner.collection_hierarchy_delete  outliner.delete  outliner.drivers_delete_selected  outliner.id_delete
    paintcurve.delete_point  palette.color_delete  particle.delete  pointcloud.delete  pose.selection_set_delete_all
    scene.delete  screen.delete  sequencer.delete  sequencer.retiming_key_delete  sequencer.text_delete  text.delete
    transform.delete_orientation  ui.view_item_delete  workspace.delete*
"""
_ONLY_SOUND_LIKE_FILES = """
    asset.screenshot_preview  brush.curve_preset  brush.sculpt_curves_falloff_preset  file.edit_directory_path
    file.filepath_drop  file.select_bookmark  nla.action_sync_length  node.bake_node_item_*  node.output_file_add_socket
    node.sockets_sync  render.shutter_curve_preset  uv.lightmap_pack  uv.pack_islands
"""

# The first row that names an operator decides. A * stands for any letters.
_TABLE: list[tuple[str, Rule]] = [
    # The .blend, and Blender itself
    ("wm.save_mainfile  wm.save_as_mainfile  asset.bundle_install", files.save_blend),
    ("wm.save_auto_save", "save"),
    ("wm.open_mainfile  wm.revert_mainfile  wm.read_homefile  wm.read_factory_settings  wm.recover_*", "load"),
    ("wm.quit_blender  wm.window_close", "quit"),
    # Renders and pictures
    ("render.render", renders.render),
    ("render.opengl", renders.viewport_render),
    ("cycles.denoise_animation", renders.denoise_animation),
    ("cycles.merge_images", _writes("output_filepath")),
    ("image.save  image.save_as", files.save_shown_image),
    ("image.save_all_modified", files.save_modified_images),
    ("image.save_sequence", files.save_image_sequence),
    ("screen.screenshot  screen.screenshot_area", files.given_blender_path),
    # Exports
    ("wm.obj_export  export_scene.obj", files.export_obj),
    ("wm.stl_export  export_mesh.stl", files.export_stl),
    ("wm.usd_export", files.export_usd),
    ("export_scene.fbx", files.export_fbx),
    ("export_scene.gltf", files.export_gltf),
    ("collection.export_all  collection.exporter_export", files.export_collection),
    ("wm.collection_export_all", files.export_all_collections),
    ("wm.alembic_export  wm.collada_export  wm.ply_export  wm.*_export_svg  wm.*_export_pdf", files.given_file),
    ("export_anim.bvh  export_mesh.ply  export_scene.x3d  uv.export_layout  wm.sysinfo", files.given_file),
    ("anim.keying_set_export  preferences.keyconfig_export", files.given_file),
    (
        "sequencer.export_subtitles  sound.mixdown  text.save_as  object.multires_external_save",
        files.given_blender_path,
    ),
    ("text.save", files.save_text),
    # Unpacking
    ("file.unpack_all", files.unpack_all),
    ("file.unpack_item  image.unpack  sound.unpack", files.unpack_named),
    ("file.unpack_libraries", files.unpack_libraries),
    # Bakes and caches
    ("ptcache.bake", caches.bake_point_cache),
    ("ptcache.bake_all", caches.bake_all_point_caches),
    ("ptcache.free_bake", caches.free_point_cache),
    ("ptcache.free_bake_all", caches.free_all_point_caches),
    ("object.geometry_node_bake_single  object.simulation_nodes_cache_bake", caches.bake_nodes),
    ("object.geometry_node_bake_delete_single  object.simulation_nodes_cache_delete", caches.delete_node_bakes),
    ("object.geometry_node_bake_unpack_single", caches.unpack_node_bake),
    ("fluid.bake_*", caches.bake_fluid),
    *(
        (f"fluid.free_{stage}", functools.partial(caches.free_fluid, stage))
        for stage in ("all", "data", "guides", "mesh", "noise", "particles")
    ),
    ("object.ocean_bake", caches.bake_ocean),
    ("dpaint.bake", caches.bake_dynamic_paint),
    ("object.bake", caches.bake_texture),
    ("clip.rebuild_proxy", functools.partial(caches.clip_proxies, "write")),
    ("clip.delete_proxy", functools.partial(caches.clip_proxies, "delete")),
    ("sequencer.rebuild_proxy", caches.strip_proxies),
    ("render.generate_texture_cache", "write"),
    ("render.clear_texture_cache", "delete"),
    # The file browser and asset libraries, where Blender's interface chooses the files
    ("file.directory_new  wm.previews_batch_clear  wm.previews_batch_generate", _writes("directory")),
    (
        "file.execute  file.mouse_execute  file.rename  asset.catalogs_save  brush.asset_save  brush.asset_save_as",
        "write",
    ),
    ("brush.asset_edit_metadata  poselib.asset_modify", "write"),
    ("file.delete  brush.asset_delete  poselib.asset_delete", "delete"),
    ("asset.asset_download  asset.assets_download  asset.library_reload_listing", "network"),
    # Preferences, add-ons and presets
    ("preferences.*  extensions.*  wm.*_userpref  wm.save_homefile  script.reload", "preferences"),
    (
        "*preset_add  *preset_remove  *preset_save  file.bookmark_*  file.reset_recent  wm.clear_recent_files",
        "preferences",
    ),
    # Other programs
    ("wm.url_open*  wm.path_open  wm.doc_view*  render.play_rendered_anim  image.external_edit", "process"),
    (
        "image.project_edit  file.external_operation  text.jump_to_file_at_point  asset.*_containing_blend_file",
        "process",
    ),
    (
        _ONLY_READ_FILES + _PACK_INTO_THE_BLEND + _BAKE_IN_MEMORY + _DELETE_SCENE_DATA + _ONLY_SOUND_LIKE_FILES,
        _harmless,
    ),
]


@functools.cache
def rule_for(name: str) -> Rule | None:
    for names, rule in _TABLE:
        if any(_matches(pattern, name) for pattern in names.split()):
            return rule
    return None


def _matches(pattern: str, name: str) -> bool:
    # Plain comparisons come first, because compiling every pattern would delay the first operator.
    start, star, _ = pattern.partition("*")
    return name.startswith(start) and fnmatch.fnmatchcase(name, pattern) if star else name == pattern


def of_operator(name: str, options: dict[str, Any]) -> list[Effect]:
    rule = rule_for(name)
    if rule is None:
        return _of_unknown(name, options)
    if isinstance(rule, str):
        return [Effect(rule, str(options.get("filepath") or options.get("url") or name))]
    try:
        return rule(options)
    except (AttributeError, LookupError, TypeError, ValueError):
        # An option or the context is missing. Blender will probably refuse, but that is not certain.
        return [Effect("delete" if re.search("free|delete", name) else "write", f"the files of {name}")]


def _of_unknown(name: str, options: dict[str, Any]) -> list[Effect]:
    """Another add-on's operator is taken to write to every path that it is given, unless it is an importer."""
    path_options, writes_by_name = _path_options(name), _WRITES_BY_NAME.search(name)
    if not (path_options or writes_by_name) or (_READS_BY_NAME.search(name) and not writes_by_name):
        return []
    given = {option: options.get(option) or default for option, default in path_options.items()}
    folder = given.pop("directory", "")
    paths = [os.path.join(resolve(folder), path) if folder else path for path in given.values() if path] or [folder]
    return on_each("write", (resolve(str(path)) for path in paths if path)) or [Effect("write", f"the files of {name}")]


def _path_options(name: str) -> dict[str, str]:
    """Return the default of each of the operator's options that is a path."""
    module, _, operator = name.partition(".")
    try:
        properties = getattr(getattr(bpy.ops, module), operator).get_rna_type().properties
    except KeyError:
        return {}
    return {
        option.identifier: option.default
        for option in properties
        if option.type == "STRING"
        and (option.subtype in ("FILE_PATH", "DIR_PATH", "FILE_NAME") or _PATH_NAME.search(option.identifier))
    }
