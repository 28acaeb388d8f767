package assets

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Limits on one asset, unpacked.
const (
	MaxBytes = 2 << 30
	MaxFiles = 2000

	parallel  = 4
	stallWait = time.Minute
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
	m.done += int64(len(p))
	if m.done > MaxBytes {
		return 0, errTooLarge
	}
	if m.progress != nil && time.Since(m.told) > 200*time.Millisecond {
		m.told = time.Now()
		m.progress("downloading %.1f of %.1f MB", float64(m.done)/1e6, float64(max(m.total, m.done))/1e6)
	}
	return len(p), nil
}

var errTooLarge = fmt.Errorf("the asset is over the limit of %d GB or %d files: "+
	"choose a smaller one, or a lower resolution", MaxBytes>>30, MaxFiles)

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

// stallResetter restarts the stall timer whenever bytes arrive.
type stallResetter struct{ *time.Timer }

func (w stallResetter) Write(p []byte) (int, error) {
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
	size, err := io.Copy(io.MultiWriter(to, sum, stallResetter{stall}), response.Body)
	if err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("the download broke off: %w", err))
	}
	wrongSize := file.Size > 0 && size != file.Size
	wrongSum := file.MD5 != "" && !strings.EqualFold(file.MD5, hex.EncodeToString(sum.Sum(nil)))
	if wrongSize || wrongSum {
		return errors.New("a downloaded file does not match its checksum or size: try again")
	}
	return nil
}

// Thumbnail fetches a small picture.
func Thumbnail(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var data bytes.Buffer
	const maxThumbnailBytes = 8 << 20
	limit := &meter{done: MaxBytes - maxThumbnailBytes} // a meter fails once it has counted to MaxBytes
	err := fetch(ctx, remoteFile{URL: address}, io.MultiWriter(limit, &data))
	return data.Bytes(), err
}
