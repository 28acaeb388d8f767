package assets

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

type tencentAnswer struct {
	JobID, Status, ErrorMessage string
	Error                       struct{ Code, Message string }
	ResultFile3Ds               []struct{ Type, URL string }
}

// tencent calls one action, signed with TC3-HMAC-SHA256. Mainland accounts have another host and version.
func (c *Client) tencent(ctx context.Context, action string, arguments map[string]any) (tencentAnswer, error) {
	region := cmp.Or(c.Setting("TENCENTCLOUD_REGION"), "ap-singapore")
	base, product, version := "https://ai3d.tencentcloudapi.com", "ai3d", "2025-05-13"
	if region == "ap-singapore" {
		base, product, version = "https://hunyuan.intl.tencentcloudapi.com", "hunyuan", "2023-09-01"
	}
	api := c.service("Tencent Cloud", "TENCENTCLOUD_API_URL", base, "", "")
	_, host, _ := strings.Cut(api.base, "://")
	body, _ := json.Marshal(arguments)
	now := time.Now().UTC()

	const contentType, signed = "application/json; charset=utf-8", "content-type;host;x-tc-action"
	headers := fmt.Sprintf("content-type:%s\nhost:%s\nx-tc-action:%s\n", contentType, host, strings.ToLower(action))
	canonical := fmt.Sprintf("POST\n/\n\n%s\n%s\n%x", headers, signed, sha256.Sum256(body))
	scope := now.Format(time.DateOnly) + "/" + product + "/tc3_request"
	toSign := fmt.Sprintf("TC3-HMAC-SHA256\n%d\n%s\n%x", now.Unix(), scope, sha256.Sum256([]byte(canonical)))
	signature := []byte("TC3" + c.Setting("TENCENTCLOUD_SECRET_KEY"))
	for _, part := range append(strings.Split(scope, "/"), toSign) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(part))
		signature = mac.Sum(nil)
	}
	api.authorization = fmt.Sprintf("TC3-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%x",
		c.Setting("TENCENTCLOUD_SECRET_ID"), scope, signed, signature)
	header := http.Header{
		"Content-Type":   {contentType},
		"X-Tc-Action":    {action},
		"X-Tc-Version":   {version},
		"X-Tc-Region":    {region},
		"X-Tc-Timestamp": {fmt.Sprint(now.Unix())},
	}

	var answer struct{ Response tencentAnswer }
	err := api.send(ctx, http.MethodPost, "/", header, body, &answer)
	if problem := answer.Response.Error; problem.Code != "" { // errors come with status 200
		const remedy = "check the account, its keys and TENCENTCLOUD_REGION"
		text := fmt.Sprintf("Tencent Cloud refused (%s: %.200s): %s", problem.Code, problem.Message, remedy)
		err = &refusal{status: http.StatusBadRequest, text: text}
	}
	return answer.Response, err
}

func submitTencent(ctx context.Context, c *Client, order Order) (handle, error) {
	// The default of 500,000 faces is more than a prop needs.
	arguments := map[string]any{"Prompt": order.Prompt, "EnablePBR": true, "FaceCount": 100_000}
	if len(order.Images) > 0 {
		delete(arguments, "Prompt")
		arguments["ImageBase64"] = order.Images[0]
	}
	answer, err := c.tencent(ctx, "SubmitHunyuanTo3DProJob", arguments)
	return handle{ID: answer.JobID}, err
}

func checkTencent(ctx context.Context, c *Client, job handle) (jobState, error) {
	answer, err := c.tencent(ctx, "QueryHunyuanTo3DProJob", map[string]any{"JobId": job.ID})
	state := jobState{status: answer.Status}
	for _, file := range answer.ResultFile3Ds {
		if answer.Status == "DONE" && (state.url == "" || strings.EqualFold(file.Type, "GLB")) {
			state.url = file.URL
		}
	}
	if answer.Status == "FAIL" {
		err = failedJob{
			fmt.Errorf("the job failed on Tencent Cloud (%.200s): try another prompt or image", answer.ErrorMessage),
		}
	}
	return state, err
}

func (c *Client) localHunyuan() service {
	return c.service("the Hunyuan3D server", "HUNYUAN3D_API_URL", "", "", "")
}

func submitLocal(ctx context.Context, c *Client, order Order) (handle, error) {
	var answer struct{ UID string }
	err := c.localHunyuan().post(ctx, "/send", map[string]any{"image": order.Images[0], "type": "glb"}, &answer)
	return handle{ID: answer.UID}, err
}

// checkLocal cannot see a failure: such a job stays "processing" until the time limit.
func checkLocal(ctx context.Context, c *Client, job handle) (jobState, error) {
	var answer struct {
		Status string
		Model  []byte `json:"model_base64"`
	}
	err := c.localHunyuan().get(ctx, "/status/"+url.PathEscape(job.ID), &answer)
	return jobState{status: answer.Status, model: answer.Model}, err
}
