package toolset_test

import (
	_ "embed"
	"flag"
	"fmt"
	"testing"
)

var presetCount = flag.Int("presets", 4, "how many material presets to take through a GLB; 0 for all")

//go:embed testdata/baking.py
var bakingChecks string

func TestUnwrapReduceAndBake(t *testing.T) {
	operate(t, bakingChecks+"check_unwrap(); check_reduce(); check_bake(); check_bake_from_source()")
}

func TestPresetsKeepTheirLookThroughAGLB(t *testing.T) {
	operate(t, bakingChecks+fmt.Sprintf("check_presets(%d)", *presetCount))
}
