package assets

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// fetchModel gets one file, which may be a zip archive.
func fetchModel(ctx context.Context, root *os.Root, file remoteFile, progress Progress) error {
	const name = "model.glb"
	if err := fetchAll(ctx, root, map[string]remoteFile{name: file}, progress); err != nil {
		return err
	}
	archive, _ := zip.OpenReader(filepath.Join(root.Name(), name))
	if archive == nil {
		return nil // it is the model itself
	}
	if err := errors.Join(unpack(ctx, root, &archive.Reader), archive.Close()); err != nil {
		return err
	}
	return root.Remove(name)
}

func unpack(ctx context.Context, root *os.Root, archive *zip.Reader) error {
	if len(archive.File) > MaxFiles {
		return errTooLarge
	}
	// The declared sizes can be trusted, because the zip reader fails on an entry that holds more.
	var declared uint64
	for _, entry := range archive.File {
		declared += min(entry.UncompressedSize64, MaxBytes+1) // capped, so that the sum cannot overflow
		if declared > MaxBytes {
			return errTooLarge
		}
	}
	for _, entry := range archive.File {
		if !entry.Mode().IsRegular() {
			continue
		}
		source, err := entry.Open()
		if err != nil {
			return err
		}
		target, err := create(root, entry.Name)
		if err != nil {
			return err
		}
		_, err = io.Copy(target, source)
		if err := cmp.Or(err, target.Close(), context.Cause(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// findModel returns the model file in a download.
func findModel(dir string) (string, error) {
	for _, pattern := range []string{"*.gltf", "*.glb", "*.obj", "*.fbx", "*.blend", "*/*.gltf", "*/*.glb", "*/*.obj"} {
		if found, _ := fs.Glob(os.DirFS(dir), pattern); found != nil {
			return found[0], nil
		}
	}
	return "", errors.New("the download holds no model that Burin can import: choose another")
}
