package toolset_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
)

const propOf6000Faces = `
D.objects.remove(D.objects['Cube'])
bpy.ops.mesh.primitive_torus_add(major_segments=100, minor_segments=60, generate_uvs=False)
bpy.ops.object.shade_smooth()
kit.material('dark oak', C.object)
`

// The same steps as a careful person would script them, with few samples: reduce, unwrap, bake three maps from the
// full mesh, export, import again, and render both.
const deliveryByHand = `
scene, high = C.scene, D.objects['Torus']
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = 'CYCLES', 16, False
scene.render.resolution_x = scene.render.resolution_y = 256
bpy.ops.render.render()
bpy.ops.object.duplicate(); low = C.object
low.modifiers.new('Less', 'DECIMATE').ratio = 0.25; bpy.ops.object.modifier_apply(modifier='Less')
bpy.ops.object.mode_set(mode='EDIT'); bpy.ops.mesh.select_all(action='SELECT')
bpy.ops.uv.smart_project(island_margin=0.01); bpy.ops.object.mode_set(mode='OBJECT')
material = low.data.materials[0] = D.materials.new('Baked'); material.use_nodes = True
tree, maps = material.node_tree, {}
high.select_set(True); scene.cycles.samples = 4
for kind in 'DIFFUSE', 'ROUGHNESS', 'NORMAL':
    node = maps[kind] = tree.nodes.active = tree.nodes.new('ShaderNodeTexImage')
    node.image = D.images.new(kind, 512, 512, is_data=kind != 'DIFFUSE')
    bpy.ops.object.bake(type=kind, pass_filter={'COLOR'}, use_selected_to_active=True, cage_extrusion=0.02)
shader, bumps = tree.nodes['Principled BSDF'], tree.nodes.new('ShaderNodeNormalMap')
tree.links.new(maps['DIFFUSE'].outputs[0], shader.inputs['Base Color'])
tree.links.new(maps['ROUGHNESS'].outputs[0], shader.inputs['Roughness'])
tree.links.new(maps['NORMAL'].outputs[0], bumps.inputs['Color']); tree.links.new(bumps.outputs[0], shader.inputs['Normal'])
high.select_set(False)
bpy.ops.export_scene.gltf(filepath=%[1]q, use_selection=True)
high.hide_render = low.hide_render = True
bpy.ops.import_scene.gltf(filepath=%[1]q)
scene.cycles.samples = 16; bpy.ops.render.render()
`

// BenchmarkExport delivers a prop of 6,000 faces with 3,000 triangles and three maps of 512 pixels.
func BenchmarkExport(b *testing.B) {
	tools, path := newBench(b, Headless(b)), filepath.Join(b.TempDir(), "prop.glb")
	tools.runner.SetPolicy(tool.AskNothing)
	tools.python(propOf6000Faces)
	for b.Loop() {
		tools.call("export_asset", args{"path": path, "triangles": 3000, "texture_size": 512})
	}
	began := time.Now()
	tools.python(fmt.Sprintf(deliveryByHand, path))
	b.ReportMetric(time.Since(began).Seconds(), "s-by-hand")
}
