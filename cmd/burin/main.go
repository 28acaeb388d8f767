// Burin is a terminal chat that drives the open Blender window.
package main

import (
	"os"

	"burin/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
