package blendertest

import (
	"strings"
	"time"
)

// Failer is the part of a test that helpers need; rapid.T has it too.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must fails the test on an error.
func Must(t Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Contains fails the test unless text has every part.
func Contains(t Failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// Eventually waits for a condition.
func Eventually(t Failer, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Equal fails the test unless got is want.
func Equal[T comparable](t Failer, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}
