package toolset_test

import (
	"regexp"
	"strings"
	"testing"

	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestLookUpsComeFromTheRunningBlender(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.leavesNoTrace(func() {
			for name, want := range map[string][]string{
				"ShaderNodeMix for colours":          {"data_type=RGBA", `[6] "A" RGBA`, `[2] "Result" RGBA`},
				"Principled BSDF":                    {"ShaderNodeBsdfPrincipled", `"Base Color" RGBA`},
				"GeometryNodeMeshCube":               {`"Vertices X" INT=2`},
				"bpy.ops.mesh.primitive_cube_add":    {"size: float = 2", "WORLD|VIEW|CURSOR", "Can run now (OBJECT): yes"},
				"mesh.bevel":                         {"Can run now (OBJECT): no"},
				"mesh.primitive_cub_add":             {"primitive_cube_add"},
				"BevelModifier":                      {"segments: int = 1"},
				"bpy.types.Object.modifiers":         {"new(name, type)"},
				"Object.locaton":                     {"near: location"},
				"bpy.data.objects.new":               {"object_data"},
				"bmesh.ops.spin":                     {"angle"},
				"Vector.lerp":                        {"interpolation"},
				"depth of field":                     {"CameraDOFSettings"},
				"ShaderNodeTexNoize":                 {"ShaderNodeTexNoise"},
				"__class__.__init__.__globals__ ../": {"Nothing has that name"},
			} {
				Contains(t, b.call("get_rna_info", args{"name": name}).Text, want...)
			}
		})
	})
}

func TestEveryGuideRuns(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		for _, topic := range []string{"materials", "animation", "Geometry Nodes", "bmesh", "context and modes", "units guide"} {
			b.Reset(t)
			_, example, _ := strings.Cut(b.call("get_rna_info", args{"name": topic}).Text, "```python")
			if b.python(strings.TrimSuffix(example, "```")).Receipt.Empty() {
				t.Errorf("the %s example did nothing", topic)
			}
		}
		b.Reset(t)
		_, example, _ := strings.Cut(b.call("get_rna_info", args{"name": "geometry nodes"}).Text, "```python")
		Contains(t, b.python(
			strings.TrimSuffix(example, "```")+"print(len(C.evaluated_depsgraph_get().object_instances) > 50)",
		).Text, "True")
	})
}

const hintVariables = `scene, obj = C.scene, D.objects['Cube']; mesh, mat = obj.data, obj.active_material; nodes = mat.node_tree.nodes
bsdf = kit.principled(mat); obj.keyframe_insert('location'); action = obj.animation_data.action
bpy.ops.node.new_geometry_nodes_modifier(); modifier = obj.modifiers[-1]; group = modifier.node_group
identifier = (group.interface.new_socket('S', socket_type='NodeSocketFloat') if hasattr(group, 'interface') else group.inputs.new('NodeSocketFloat', 'S')).identifier
`

var backticked = regexp.MustCompile("`([^`]+)`")

// Each script is right for some versions. Where it fails, the result must hold a fix, and every fix must run.
func TestErrorsCarryTheirFix(t *testing.T) {
	cases := map[string]string{
		"scene.render.engine = 'BLENDER_EEVEE_NEXT'":                  "= 'BLENDER_EEVEE'",
		"scene.render.engine = 'BLENDER_EEVEE'; Vector()":             "= 'BLENDER_EEVEE_NEXT'",
		"action.fcurves[0]":                                           "channelbag",
		"nodes.new('ShaderNodeSeparateRGB')":                          "ShaderNodeSeparateColor",
		"D.materials.new('Half'); nodes.new('ShaderNodeTexMusgrave')": "MULTIFRACTAL",
		"bsdf.inputs['Transmission'].default_value = 1":               `"Transmission Weight"`,
		"bsdf.inputs['Emission Color']":                               `inputs["Emission"]`,
		"1/0; bsdf.inputs['Specular']; mesh.use_auto_smooth = True":   "ZeroDivisionError",
		"scene.node_tree":                                             "compositing_node_group",
		"mesh.use_auto_smooth = True":                                 "set_sharp_from_angle",
		"scene.eevee.use_bloom = True":                                "Glare",
		"scene.eevee.use_ssr = True":                                  "use_raytracing",
		"bpy.ops.import_scene.obj.get_rna_type()":                     "wm.obj_import",
		"group.inputs.new('NodeSocketFloat', 'A')":                    "interface.new_socket",
		"group.interface.new_socket('A')":                             "inputs.new",
		"modifier['Socket_2'] = 2.0":                                  "properties.inputs",
		"obj.locaton.x = 1":                                           "on Object: location",
		"mesh.nmae = 'x'":                                             "on Mesh: name",
		"D.objects['cube'].scale.x = 1":                               "there are 3: Cube",
		"nodes.new('ShaderNodeTexNoize')":                             "ShaderNodeTexNoise",
		"bsdf.inputs['Colour']":                                       `"Base Color"`,
		"bsdf.outputs[3]":                                             `outputs: "BSDF"`,
		"obj.modifiers.new('S', 'SUBDIVISION_SURFACE_SUBSURF')":       "value is 'S",
		"bpy.ops.mesh.primitive_box_add()":                            "mesh.primitive_",
		"bpy.ops.mesh.primitive_cube_add(radius=1)":                   "takes size",
		"bpy.ops.mesh.bevel()":                                        "needs Edit Mode",
		"random.random()":                                             "import random",
	}
	each(t, func(t *testing.T, b *bench) {
		failures := 0
		for code, want := range cases {
			b.Reset(t)
			result := b.try(toolset.ExecuteCode, args{"code": hintVariables + code})
			if result.Status == tool.OK {
				continue
			}
			failures++
			if !strings.Contains(result.Text, want) {
				t.Errorf("%s\n%q is missing from:\n%s", code, want, result.Text)
			}
			if strings.HasPrefix(code, "1/0") && b.AtLeast("4.1") {
				Contains(t, result.Text, "Specular IOR Level", "set_sharp_from_angle")
			}
			b.Expect(t, "'Half' in D.materials", "False")
			for _, fix := range backticked.FindAllStringSubmatch(result.Text, -1) {
				b.python(hintVariables + fix[1])
			}
		}
		if failures < 14 {
			t.Fatalf("only %d scripts failed", failures)
		}
	})
}

const japanese = "v = C.preferences.view; v.language = 'ja_JP'; v.use_translate_new_dataname = True"

func TestNodeNamesInAnotherLanguage(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, japanese)
		const make = "mat = D.materials.new('M'); kit.principled(mat)\n"
		if result := b.try(toolset.ExecuteCode,
			args{"code": make + "mat.node_tree.nodes['Principled BSDF']"}); result.Status != tool.OK {
			Contains(t, result.Text, "BSDF_PRINCIPLED")
			for _, fix := range backticked.FindAllStringSubmatch(result.Text, -1) {
				b.python(make + fix[1])
			}
		}
		b.Expect(t, "C.preferences.view.language", "ja_JP")
	})
}
