// Package windows holds the tests of Burin's Windows binary. .ci/windows runs them under Wine.
// They take the binary from BURIN_TEST_BINARY, and Blender from BURIN_BLENDER.
package windows
