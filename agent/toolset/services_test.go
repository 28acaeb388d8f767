package toolset_test

import (
	"archive/zip"
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"burin/agent/assets"
	"burin/agent/picture"
	"burin/agent/toolset"
)

const serviceKey = "service-secret"

// makeFiles has the Blender under test write real assets.
const makeFiles = `import numpy; vars(numpy).setdefault('bool', bool)
def image(name, colour, form):
    i = D.images.new(name, 8, 8, float_buffer=form == 'HDR'); i.pixels = [*colour, 1] * 64
    i.filepath_raw, i.file_format = f'{folder}/{name}', form; i.save(); return D.images.load(i.filepath_raw)
image('sky.hdr', (0.4, 0.002, 0.002), 'HDR')
cube = D.objects['Cube']; cube.scale = (1, 2, 4)
kit.connect(kit.principled(cube.active_material), {'Base Color': kit.node(cube.active_material, 'ShaderNodeTexImage', image=image('map.png', (1, 0, 0), 'PNG'))})
D.objects.remove(D.objects['Light']); D.objects.remove(D.objects['Camera'])
bpy.ops.export_scene.gltf(filepath=folder + '/model.glb')
bpy.ops.export_scene.gltf(filepath=folder + '/scene.gltf', export_format='GLTF_SEPARATE')
bpy.ops.export_scene.fbx(filepath=folder + '/model.fbx')
bpy.ops.wm.obj_export(filepath=folder + '/my model.obj', path_mode='RELATIVE')
(bpy.ops.wm.stl_export if 'stl_export' in dir(bpy.ops.wm) else bpy.ops.export_mesh.stl)(filepath=folder + '/MODEL.stl')
cube.driver_add('location', 0).driver.expression = f"open('{folder}/ran', 'w').write('x')"
cube['script'] = D.texts.new('run.py'); cube['script'].use_module = True
D.libraries.write(folder + '/model.blend', {cube})`

// services mocks every asset service, after the vendors' documentation.
type services struct {
	*bench
	url, files, cache string

	mu        sync.Mutex
	submitted int
	polls     int
	// trouble selects a documented failure.
	trouble string
}

func withServices(t *testing.T, b *bench, remote bool) *services {
	s := &services{bench: b, files: t.TempDir(), cache: t.TempDir()}
	b.Script(t, fmt.Sprintf("folder = %q\n%s", s.files, makeFiles))
	b.Reset(t)
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.url = server.URL
	setting := func(name string) string {
		if service, isURL := strings.CutSuffix(name, "_API_URL"); isURL {
			if service == "TENCENTCLOUD" { // its signature covers the path, which must be /
				return s.url
			}
			return s.url + "/" + strings.ToLower(service)
		}
		if name == "TENCENTCLOUD_REGION" {
			return ""
		}
		return serviceKey
	}
	client := &assets.Client{
		Cache:   s.cache,
		Jobs:    t.TempDir(),
		Setting: setting,
		Has:     func(string) bool { return true },
		Poll:    time.Millisecond,
	}
	b.runner.Tools = toolset.All(
		toolset.Setup{Pictures: picture.Store{Dir: t.TempDir()}, Assets: client, Remote: remote},
	)
	return s
}

func (s *services) cause(trouble string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble, s.polls = trouble, 0
}

func (s *services) content(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(s.files, name))
	if name != "scene.zip" {
		return data
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	extra := "license.txt"
	if s.trouble == "escape" {
		extra = "../../escaped"
	}
	for _, name := range []string{"scene.gltf", "scene.bin", "map.png", extra} {
		entry, _ := writer.Create(name)
		_, _ = entry.Write(s.content(name))
	}
	_ = writer.Close()
	return archive.Bytes()
}

func (s *services) file(name string) args {
	data := s.content(name)
	size := len(data)
	if s.trouble == "huge" {
		size = 3 << 30
	}
	return args{"url": s.url + "/files/" + name, "size": size, "md5": fmt.Sprintf("%x", md5.Sum(data))}
}

func (s *services) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	service, path, _ := strings.Cut(r.URL.Path[1:], "/")
	scheme := map[string]string{"sketchfab": "Token ", "hyper3d": "Bearer ", "fal": "Key "}[service]
	answer := any(nil)
	switch key := r.Header.Get("Authorization"); {
	case service == "files" && key == "":
		_, _ = w.Write(append(s.content(path), map[string]string{"corrupt": "x"}[s.trouble]...))
		return
	case s.trouble == "bad key" && scheme != "",
		scheme != "" && key != scheme+serviceKey,
		service != "" && scheme == "" && key != "":
		http.Error(w, "unauthorised", http.StatusUnauthorized)
		return
	case service == "polyhaven" && strings.HasPrefix(r.UserAgent(), "Burin/"):
		answer = s.polyHaven(path, r)
	case service == "sketchfab":
		answer = s.sketchfab(path)
	default:
		answer = s.generator(service+"/"+path, r)
	}
	if status, failed := answer.(int); failed {
		w.Header().Set("Retry-After", "0")
		http.Error(w, "no", status)
		return
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *services) polyHaven(path string, r *http.Request) any {
	entry := func(name string, kind int) args {
		return args{
			"name":          name,
			"type":          kind,
			"tags":          []string{"old"},
			"authors":       args{"A. Maker": "All"},
			"dimensions":    []int{2000, 2000},
			"thumbnail_url": s.url + "/files/map.png",
		}
	}
	all := map[string]args{
		"red_sky":  entry("Red Sky", 0),
		"wall":     entry("Brick Wall", 1),
		"Crate_01": entry("Crate", 2),
	}
	at := func(format string, file args) args { return args{"1k": args{format: file}} }
	model := s.file("scene.gltf")
	textureName := "map.png"
	if s.trouble == "escape" {
		textureName = "../../escaped"
	}
	model["include"] = args{"scene.bin": s.file("scene.bin"), textureName: s.file("map.png")}
	texture := at("png", s.file("map.png"))
	switch route, id, _ := strings.Cut(path, "/"); {
	case route == "assets" && r.FormValue("category") == "":
		return all
	case route == "assets":
		return http.StatusBadRequest
	case route == "search" && s.trouble == "no search":
		return http.StatusServiceUnavailable
	case route == "search":
		return args{"results": []args{{"slug": "wall"}, {"slug": "Crate_01"}}}
	case all[id] == nil:
		return http.StatusNotFound
	case route == "info":
		return all[id]
	default:
		return map[string]args{
			"red_sky":  {"hdri": at("hdr", s.file("sky.hdr")), "tonemapped": s.file("map.png")},
			"wall":     {"Diffuse": texture, "nor_gl": texture, "nor_dx": texture, "arm": texture, "Rough": texture, "Displacement": texture},
			"Crate_01": {"gltf": at("gltf", model)},
		}[id]
	}
}

func (s *services) sketchfab(path string) any {
	model := args{
		"uid":       "abc",
		"name":      "Tower",
		"viewerUrl": "https://example.test/abc",
		"faceCount": 12,
		"license":   args{"label": "CC Attribution"},
		"user":      args{"displayName": "B. Maker"},
	}
	switch {
	case path == "search":
		return args{"results": []args{model, {"uid": "def", "license": nil}}}
	case !strings.HasSuffix(path, "/download"):
		return model
	case s.trouble == "forbidden":
		return http.StatusForbidden
	}
	return args{"gltf": args{"url": s.url + "/files/scene.zip", "size": len(s.content("scene.zip")), "expires": 300}}
}

func (s *services) generator(route string, r *http.Request) any {
	if route == "/" {
		route = r.Header.Get("X-TC-Action")
		if !signedForTencent(r) || s.trouble == "refused" {
			return args{"Response": args{"Error": args{"Code": "AuthFailure"}}}
		}
	}
	model := s.url + "/files/model.glb"
	submissions := map[string]any{
		"hyper3d/rodin":            args{"uuid": "u", "jobs": args{"subscription_key": "k"}, "error": nil},
		"fal/fal-ai/hyper3d/rodin": args{"request_id": "r"},
		"SubmitHunyuanTo3DProJob":  args{"Response": args{"JobId": "j"}},
		"hunyuan3d/send":           args{"uid": "h"},
	}
	if answer, submits := submissions[route]; submits {
		if route == "hyper3d/rodin" && (s.trouble == "refused" || r.ParseMultipartForm(1<<20) != nil) {
			return args{"error": "API_INSUFFICIENT_FUNDS"}
		}
		s.submitted++
		if s.trouble == "unknown" {
			return http.StatusBadGateway
		}
		return answer
	}
	s.polls++
	if s.polls == 1 && s.trouble == "" {
		return http.StatusTooManyRequests
	}
	stage := func(running, done, failed string) string {
		if s.polls < 3 || s.trouble == "slow" {
			return running
		}
		if s.trouble == "failed" {
			return failed
		}
		return done
	}
	return map[string]any{
		"hyper3d/status":                       args{"jobs": []args{{"status": "Done"}, {"status": stage("Generating", "Done", "Failed")}}},
		"hyper3d/download":                     args{"list": []args{{"name": "preview.webp"}, {"name": "base.glb", "url": model}}},
		"fal/fal-ai/hyper3d/requests/r/status": args{"status": stage("IN_QUEUE", "COMPLETED", "COMPLETED")},
		"fal/fal-ai/hyper3d/requests/r":        args{"model_mesh": args{"url": stage("", model, "")}},
		"QueryHunyuanTo3DProJob":               args{"Response": args{"Status": stage("RUN", "DONE", "FAIL"), "ResultFile3Ds": []args{{"Type": "OBJ", "Url": "none"}, {"Type": "GLB", "Url": model}}}},
		"hunyuan3d/status/h":                   map[string]args{"a": {"status": "processing"}, "b": {"status": "completed", "model_base64": s.content("model.glb")}}[stage("a", "b", "a")],
	}[route]
}

func signedForTencent(r *http.Request) bool {
	body, _ := io.ReadAll(r.Body)
	stamp := r.Header.Get("X-TC-Timestamp")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	date := time.Unix(seconds, 0).UTC().Format("2006-01-02")
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	sign := func(key []byte, text string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	headers := "content-type:" + r.Header.Get("Content-Type") + "\nhost:" + r.Host + "\nx-tc-action:" + strings.ToLower(
		r.Header.Get("X-TC-Action"),
	) + "\n"
	canonical := strings.Join([]string{"POST", "/", "", headers, "content-type;host;x-tc-action", hash(string(body))},
		"\n")
	key := sign(sign(sign([]byte("TC3"+serviceKey), date), "hunyuan"), "tc3_request")
	signature := sign(key,
		strings.Join([]string{"TC3-HMAC-SHA256", stamp, date + "/hunyuan/tc3_request", hash(canonical)}, "\n"))
	return strings.HasSuffix(r.Header.Get("Authorization"), fmt.Sprintf("Signature=%x", signature))
}
