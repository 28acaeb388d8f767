package assets

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// maxNesting is how many archives may lie inside one another.
const maxNesting = 3

// IsArchive reports whether a file's name says that it is a zip archive.
func IsArchive(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// Unzip returns a folder in the cache that holds an archive's files. An archive inside it becomes a folder.
func (c *Client) Unzip(ctx context.Context, file string) (string, error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", err
	}
	return c.cached(fmt.Sprint("unzip ", file, " ", info.Size(), " ", info.ModTime()), func(root *os.Root) error {
		return (&unpacker{root: root}).unpackFile(ctx, file, ".", 1)
	})
}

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
	if err := errors.Join((&unpacker{root: root}).unpack(ctx, &archive.Reader, ".", 1), archive.Close()); err != nil {
		return err
	}
	return root.Remove(name)
}

// unpacker counts all archives of one asset against its limits.
type unpacker struct {
	root  *os.Root
	files int
	bytes uint64
}

func (u *unpacker) unpackFile(ctx context.Context, file, folder string, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("the archives are nested more than %d deep: unpack the model yourself", maxNesting)
	}
	archive, err := zip.OpenReader(file)
	if archive == nil {
		return fmt.Errorf("cannot open %s (%w): download it again", filepath.Base(file), err)
	}
	defer archive.Close()
	return u.unpack(ctx, &archive.Reader, folder, depth)
}

func (u *unpacker) unpack(ctx context.Context, archive *zip.Reader, folder string, depth int) error {
	if err := u.count(archive); err != nil {
		return err
	}
	for _, entry := range archive.File {
		// Some Windows programs write backslashes, and old ones use a code page for names.
		name := strings.ToValidUTF8(strings.ReplaceAll(entry.Name, `\`, "/"), "_")
		if !entry.Mode().IsRegular() || strings.HasSuffix(name, "/") || isClutter(path.Base(name)) {
			continue
		}
		if filepath.IsLocal(name) { // any other is refused as it stands
			name = path.Join(folder, name)
		}
		if err := u.extract(ctx, entry, name); err != nil {
			return err
		}
		if IsArchive(name) {
			inner := filepath.Join(u.root.Name(), name)
			if err := u.unpackFile(ctx, inner, name[:len(name)-len(".zip")]+"_zip", depth+1); err != nil {
				return err
			}
			if err := u.root.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// count can trust the declared sizes, because the zip reader fails on an entry that holds more.
func (u *unpacker) count(archive *zip.Reader) error {
	u.files += len(archive.File)
	if u.files > MaxFiles {
		return errTooLarge
	}
	for _, entry := range archive.File {
		u.bytes += min(entry.UncompressedSize64, MaxBytes+1) // capped, so that the sum cannot overflow
	}
	if u.bytes > MaxBytes {
		return errTooLarge
	}
	return nil
}

func (u *unpacker) extract(ctx context.Context, entry *zip.File, name string) error {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return errors.New("the archive needs a password: unpack it yourself, and import the folder")
	}
	target, err := create(u.root, name)
	if err != nil {
		return err
	}
	source, err := entry.Open()
	if err == nil {
		_, err = io.Copy(target, source)
	}
	if err != nil {
		err = fmt.Errorf("cannot unpack %q (%w): download it again, or unpack it yourself", name, err)
	}
	return cmp.Or(err, target.Close(), context.Cause(ctx))
}
