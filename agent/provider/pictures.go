package provider

import (
	"encoding/base64"
	"fmt"
	"os"
	"slices"

	"burin/agent/chat"
	"burin/agent/picture"
)

// The longer side of a picture, in pixels, after a first refusal and at the least.
const (
	reducedSide  = 1024
	smallestSide = 256
)

// pictureLimits is what a service's refusals have taught about pictures. A new lesson replaces it whole.
type pictureLimits struct {
	// side is the longer side at which pictures go as JPEG, or zero to send them as they are.
	side int
	// refused holds the paths of the pictures that are left out.
	refused []string
	// reduced caches the smaller pictures by path.
	reduced map[string][]byte
}

// pictures returns data URLs, and a note for the model about those that it does not get.
func (e encoder) pictures(images []chat.Image) (urls []string, note string) {
	for _, image := range images {
		if e.textOnly {
			return nil, "\n[A picture was left out: this model cannot see pictures. Rely on measurements.]"
		}
		if e.limits.refuses(image) {
			note = "\n[A picture was left out: the service refused it.]"
			continue
		}
		data, mime, err := e.limits.read(image)
		if err != nil {
			note = "\n[A picture is no longer available.]"
			continue
		}
		urls = append(urls, "data:"+mime+";base64,"+base64.StdEncoding.EncodeToString(data))
	}
	return urls, note
}

func (l *pictureLimits) refuses(image chat.Image) bool {
	return l != nil && slices.Contains(l.refused, image.Path)
}

func (l *pictureLimits) read(image chat.Image) (data []byte, mime string, err error) {
	if l != nil && l.side > 0 {
		if l.reduced[image.Path] == nil {
			l.reduced[image.Path], _ = picture.ReadAsJPEG(image.Path, l.side) // if that fails, it goes as it is
		}
		if data := l.reduced[image.Path]; data != nil {
			return data, "image/jpeg", nil
		}
	}
	data, err = os.ReadFile(image.Path)
	return data, image.MIME, err
}

// sentPictures returns the paths of the request's pictures that are not left out, oldest first.
func (l *pictureLimits) sentPictures(request chat.Request) (paths []string) {
	for _, message := range request.Messages {
		for _, image := range message.Images {
			if !l.refuses(image) {
				paths = append(paths, image.Path)
			}
		}
	}
	return paths
}

// tighten returns the limits to try after a refusal, and what to tell the user. It returns l if nothing is left to try.
func (l *pictureLimits) tighten(why cause, sent []string) (*pictureLimits, string) {
	next := &pictureLimits{reduced: map[string][]byte{}}
	if l != nil {
		next.side, next.refused = l.side, l.refused
	}
	const smaller = "The service %s, so Burin now sends pictures as JPEG of at most %d pixels."
	isSize := why == pictureTooLarge || why == bodyTooLarge
	switch {
	case why == tooManyPictures:
		next.refused = slices.Concat(next.refused, sent[:(len(sent)+1)/2])
		return next, "The service limits the number of pictures, so Burin leaves out the oldest."
	case why == unreadablePicture && next.side == 0:
		next.side = reducedSide
		return next, fmt.Sprintf(smaller, "could not read a picture", next.side)
	case isSize && next.side != smallestSide:
		next.side /= 2
		if next.side == 0 {
			next.side = reducedSide
		}
		return next, fmt.Sprintf(smaller, "refused a picture's size", next.side)
	case why == bodyTooLarge: // then it is the text that is too long
		return l, ""
	}
	next.side, next.refused = 0, slices.Concat(next.refused, sent)
	return next, "The service refused a picture even when it was small, so Burin leaves out the pictures so far."
}
