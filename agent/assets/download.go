package assets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"burin/blenderlink"
)

// Limits on one asset, unpacked.
const (
	MaxBytes = 2 << 30
	MaxFiles = 2000

	parallel  = 4
	stallWait = time.Minute
	keepCache = 90 * 24 * time.Hour
)

// remoteFile is a file to fetch. MD5 and Size are checked where the service gives them.
type remoteFile struct {
	URL  string
	MD5  string
	Size int64
}

// meter counts the bytes of all files of one asset.
type meter struct {
	sync.Mutex
	done, total int64
	told        time.Time
	progress    Progress
}

func (m *meter) Write(p []byte) (int, error) {
	m.Lock()
	defer m.Unlock()
	if m.done += int64(len(p)); m.done > MaxBytes {
		return 0, errTooLarge
	}
	if m.progress != nil && time.Since(m.told) > 200*time.Millisecond {
		m.told = time.Now()
		m.progress("downloading %.1f of %.1f MB", float64(m.done)/1e6, float64(max(m.total, m.done))/1e6)
	}
	return len(p), nil
}

var errTooLarge = fmt.Errorf("the asset is over the limit of %d GB or %d files: choose a smaller one, or a lower resolution", MaxBytes>>30, MaxFiles)

// cached returns the folder for this key, first filling it if it is not there. A folder appears whole or not at all.
func (c *Client) cached(key string, fill func(*os.Root) error) (string, error) {
	sum := sha256.Sum256([]byte(key))
	dir := filepath.Join(c.Cache, hex.EncodeToString(sum[:10]))
	if os.Chtimes(dir, time.Now(), time.Now()) == nil {
		return dir, nil
	}
	blenderlink.Prune(c.Cache, keepCache)
	if err := os.MkdirAll(c.Cache, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(c.Cache, "part-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	root, err := os.OpenRoot(draft) // no name can leave a Root
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(root), root.Close()); err != nil {
		return "", err
	}
	if err := os.Rename(draft, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return dir, nil
}

func create(root *os.Root, name string) (*os.File, error) {
	if !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return nil, fmt.Errorf("the asset names the file %q, outside its own folder, so it was refused: choose another", name)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	return root.Create(name)
}

func fetchAll(ctx context.Context, root *os.Root, files map[string]remoteFile, progress Progress) error {
	m := &meter{progress: progress}
	for _, file := range files {
		m.total += min(file.Size, MaxBytes+1)
	}
	if m.total > MaxBytes || len(files) > MaxFiles {
		return errTooLarge
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for name, file := range files {
		group.Go(func() error {
			target, err := create(root, name)
			if err != nil {
				return err
			}
			return errors.Join(fetch(ctx, file, io.MultiWriter(m, target)), target.Close())
		})
	}
	return group.Wait()
}

type resetWriter struct{ *time.Timer }

func (w resetWriter) Write(p []byte) (int, error) {
	w.Reset(stallWait)
	return len(p), nil
}

// fetch sends no key: download links are public or signed.
func fetch(ctx context.Context, file remoteFile, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallWait, func() { cancel(errors.New("the download stalled: try again")) })
	defer stall.Stop()
	request, err := newRequest(ctx, http.MethodGet, file.URL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return unreachable(ctx, "the download server", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the download server answered %s: try again, since links expire", response.Status)
	}
	sum := md5.New()
	size, err := io.Copy(io.MultiWriter(to, sum, resetWriter{stall}), response.Body)
	if err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("the download broke off: %w", err))
	}
	if (file.Size > 0 && size != file.Size) || (file.MD5 != "" && !strings.EqualFold(file.MD5, hex.EncodeToString(sum.Sum(nil)))) {
		return errors.New("a downloaded file does not match its checksum or size: try again")
	}
	return nil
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
	if err := errors.Join(unpack(ctx, root, &archive.Reader), archive.Close()); err != nil {
		return err
	}
	return root.Remove(name)
}

func unpack(ctx context.Context, root *os.Root, archive *zip.Reader) error {
	var declared uint64 // the reader refuses more than an entry declares
	for _, entry := range archive.File {
		if declared += min(entry.UncompressedSize64, MaxBytes+1); declared > MaxBytes || len(archive.File) > MaxFiles {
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
		if err = cmp.Or(err, target.Close(), context.Cause(ctx)); err != nil {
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

// Thumbnail fetches a small picture.
func Thumbnail(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var data bytes.Buffer
	err := fetch(ctx, remoteFile{URL: address}, io.MultiWriter(&meter{done: MaxBytes - 8<<20}, &data))
	return data.Bytes(), err
}
