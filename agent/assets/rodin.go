package assets

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
)

func (c *Client) rodin() service {
	return c.service("Hyper3D Rodin", "HYPER3D_API_URL", "https://api.hyper3d.com/api/v2", "HYPER3D_API_KEY", "Bearer")
}

// rodinAnswer may be a refusal although its status is 201.
type rodinAnswer struct{ Error, Message string }

func (a rodinAnswer) refusal() error {
	if a.Error == "" {
		return nil
	}
	const remedy = "check the account's credit and plan, and the input"
	text := fmt.Sprintf("Hyper3D Rodin refused (%s %.200s): %s", a.Error, a.Message, remedy)
	return &refusal{status: http.StatusBadRequest, text: text}
}

func submitRodin(ctx context.Context, c *Client, order Order) (handle, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // writing to a buffer cannot fail
	_ = form.WriteField("geometry_file_format", "glb")
	if order.Prompt != "" {
		_ = form.WriteField("prompt", order.Prompt)
	}
	for i, image := range order.Images {
		part, _ := form.CreateFormFile("images", fmt.Sprint(i, ".jpg"))
		_, _ = part.Write(image)
	}
	_ = form.Close()
	var answer struct {
		rodinAnswer
		UUID string
		Jobs struct {
			Key string `json:"subscription_key"`
		}
	}
	header := http.Header{"Content-Type": {form.FormDataContentType()}}
	err := c.rodin().send(ctx, http.MethodPost, "/rodin", header, body.Bytes(), &answer)
	return handle{answer.UUID, answer.Jobs.Key}, errors.Join(err, answer.refusal())
}

func checkRodin(ctx context.Context, c *Client, job handle) (jobState, error) {
	var answer struct {
		rodinAnswer
		Jobs []struct{ Status string }
		List []struct{ Name, URL string }
	}
	if err := c.rodin().post(ctx, "/status", map[string]string{"subscription_key": job.Key}, &answer); err != nil {
		return jobState{}, err
	}
	if answer.Error == "NO_SUCH_TASK" {
		return jobState{}, failedJob{answer.refusal()}
	}
	state := jobState{status: "Waiting"}
	done := 0
	for _, part := range answer.Jobs {
		switch part.Status {
		case "Failed", "Canceled":
			return state, failedJob{errors.New("the job failed on Hyper3D Rodin: try another prompt or image")}
		case "Done":
			done++
		default:
			state.status = part.Status
		}
	}
	if done == 0 || done < len(answer.Jobs) {
		return state, answer.refusal()
	}
	err := c.rodin().post(ctx, "/download", map[string]string{"task_uuid": job.ID}, &answer)
	for _, file := range answer.List {
		if strings.HasSuffix(file.Name, ".glb") {
			return jobState{status: "Done", url: file.URL}, nil
		}
	}
	return state, errors.Join(err, answer.refusal())
}

func (c *Client) fal() service {
	return c.service("fal.ai", "FAL_API_URL", "https://queue.fal.run", "FAL_KEY", "Key")
}

func submitFal(ctx context.Context, c *Client, order Order) (handle, error) {
	body := map[string]any{"prompt": order.Prompt}
	var images []string
	for _, image := range order.Images {
		images = append(images, "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(image))
		body["input_image_urls"] = images
	}
	var answer struct {
		ID string `json:"request_id"`
	}
	err := c.fal().post(ctx, "/fal-ai/hyper3d/rodin", body, &answer)
	return handle{ID: answer.ID}, err
}

func checkFal(ctx context.Context, c *Client, job handle) (jobState, error) {
	request := "/fal-ai/hyper3d/requests/" + url.PathEscape(job.ID)
	var answer struct {
		Status string
		Mesh   struct{ URL string } `json:"model_mesh"`
	}
	if err := c.fal().get(ctx, request+"/status", &answer); err != nil || answer.Status != "COMPLETED" {
		return jobState{status: answer.Status}, err
	}
	// A job that failed is COMPLETED too, and has no mesh.
	err := c.fal().get(ctx, request, &answer)
	refused, isRefusal := errors.AsType[*refusal](err)
	noMesh := err == nil && answer.Mesh.URL == ""
	if noMesh || (isRefusal && refused.status == http.StatusUnprocessableEntity) {
		err = failedJob{errors.Join(errors.New("the job failed on fal.ai: try another prompt or image"), err)}
	}
	return jobState{status: answer.Status, url: answer.Mesh.URL}, err
}
