package picture

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"time"

	"burin/agent/chat"
	"burin/blenderlink"
)

// Store is a folder of pictures, each named by its content.
type Store struct {
	Dir string
	// Keep is how long a picture stays; zero means for as long as a conversation needs it.
	Keep time.Duration
}

// Save stores a picture as a PNG file.
func (s Store) Save(picture image.Image) (chat.Image, error) {
	data, err := PNG(picture)
	if err != nil {
		return chat.Image{}, err
	}
	return s.SavePNG(data)
}

// SavePNG stores a PNG file as it is.
func (s Store) SavePNG(data []byte) (chat.Image, error) { return s.write(data, "png") }

// Attach stores a scaled copy of the user's image, without its metadata.
func (s Store) Attach(path string) (chat.Image, error) {
	data, err := ReadAsJPEG(path, referenceSize)
	if err != nil {
		return chat.Image{}, err
	}
	attached, err := s.write(data, "jpeg")
	attached.Source, _ = filepath.Abs(path)
	return attached, err
}

// AttachData attaches an image that has no file. It stores the image at full size too, for scripts to load.
func (s Store) AttachData(data []byte) (chat.Image, error) {
	decoded, err := Decode(data)
	if err != nil {
		return chat.Image{}, fmt.Errorf("cannot use the image: %w", err)
	}
	whole, err := s.Save(decoded)
	if err != nil {
		return chat.Image{}, err
	}
	return s.Attach(whole.Path)
}

func (s Store) write(data []byte, format string) (chat.Image, error) {
	sum := sha256.Sum256(data)
	path := filepath.Join(s.Dir, fmt.Sprintf("%x.%s", sum[:10], format))
	if s.Keep > 0 {
		blenderlink.Prune(s.Dir, s.Keep)
	}
	if err := errors.Join(os.MkdirAll(s.Dir, 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		return chat.Image{}, fmt.Errorf("cannot store the picture (%w): free some disk space", err)
	}
	return chat.Image{Path: path, MIME: "image/" + format}, nil
}
