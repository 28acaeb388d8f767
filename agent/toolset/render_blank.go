package toolset

import (
	"image"
	"image/color"

	"burin/agent/tool"
)

// A picture is nearly uniform when this share of its pixels is within a few levels of one brightness.
const uniformShare, uniformLevels = 0.98, 12

// A picture this dark throughout looks black, whatever shapes are in it.
const darkShare, darkLevel = 0.98, 24

func isNearlyUniform(preview image.Image) bool {
	var counts [256]float64
	bounds, total := preview.Bounds(), 0.0
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			counts[color.GrayModel.Convert(preview.At(x, y)).(color.Gray).Y]++
			total++
		}
	}
	share := func(levels []float64) (sum float64) {
		for _, count := range levels {
			sum += count / total
		}
		return sum
	}
	for first := range len(counts) - uniformLevels + 1 {
		if share(counts[first:first+uniformLevels]) >= uniformShare {
			return true
		}
	}
	return share(counts[:darkLevel]) >= darkShare
}

// explainUniform never fails, since the render's files are written by now.
func explainUniform(job *tool.Job, result *tool.Result) {
	result.Text += "\nThe picture is nearly uniform."
	found, err := renderArea.measure(job)
	switch {
	case err != nil:
		result.Text += " Looking for the cause failed: " + err.Error()
	case len(found.Findings) == 0:
		result.Text += " No setting explains it at the current frame. Checked " + renderArea.describeChecks(found) + "."
	default:
		result.Report = &tool.Report{Text: result.Text, Reviews: []tool.Review{renderArea.review(found)}}
		result.Text += " At the current frame:\n" + renderArea.describe(found)
	}
}
