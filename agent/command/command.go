// Package command reads and writes saved commands: short Python files that run with no model.
package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	marker = "# burin: "
	format = "1"
	// Selection stands, as a tool's argument, for the objects that are selected when the command runs.
	Selection = "$selection"
)

// Command is what a command's file holds.
type Command struct {
	Description string
	Steps       []Step
}

// Step is a script, or else a call of a tool.
type Step struct {
	Code      string
	Tool      string
	Arguments map[string]any
}

func (c Command) clone() Command {
	c.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		c.Steps[i].Arguments = maps.Clone(step.Arguments)
	}
	return c
}

// Text returns the command as its file.
func (c Command) Text() string {
	description := strings.Join(strings.Fields(c.Description), " ")
	return fmt.Sprintf("%scommand %s\n%sabout %s\n\n%s", marker, format, marker, description, c.Body())
}

// Body returns the steps as they stand in the file.
func (c Command) Body() string {
	var parts []string
	for i, step := range c.Steps {
		code := strings.Trim(step.Code, "\n") + "\n"
		switch {
		case step.Tool != "":
			arguments, _ := json.Marshal(step.Arguments) // they were decoded from JSON
			parts = append(parts, fmt.Sprintf("%stool %s %s\n", marker, step.Tool, arguments))
		case i > 0:
			parts = append(parts, marker+"next\n"+code)
		default:
			parts = append(parts, code)
		}
	}
	return strings.Join(parts, "\n")
}

var markerLine = regexp.MustCompile(`(?i)^#[\s\pZ]*burin:[\s\pZ]*([^\s\pZ]*)[\s\pZ]*(.*?)[\s\pZ]*$`)

// Parse reads a command's file. A plain script, with no markers, is a command too.
func Parse(text string) (Command, error) {
	var command Command
	var script strings.Builder
	endScript := func() {
		if strings.TrimSpace(script.String()) != "" {
			command.Steps = append(command.Steps, Step{Code: strings.Trim(script.String(), "\n")})
		}
		script.Reset()
	}
	for i, line := range strings.Split(text, "\n") {
		match := markerLine.FindStringSubmatch(line)
		if match == nil {
			script.WriteString(line + "\n")
			continue
		}
		switch kind, rest := strings.ToLower(match[1]), match[2]; kind {
		case "command":
			if rest != format {
				return Command{}, fmt.Errorf("this Burin reads format %s, not %.20q: update it", format, rest)
			}
		case "about":
			command.Description = rest
		case "next":
			endScript()
		case "tool":
			endScript()
			step, err := parseTool(rest)
			if err != nil {
				return Command{}, fmt.Errorf("line %d: %w", i+1, err)
			}
			command.Steps = append(command.Steps, step)
		default:
			const remedy = "use command, about, next or tool. An exported conversation runs with `burin replay`"
			return Command{}, fmt.Errorf("line %d: there is no marker %.20q: %s", i+1, kind, remedy)
		}
	}
	endScript()
	if command.Steps == nil {
		return Command{}, errors.New("it holds no code: add some, or delete the file")
	}
	return command, nil
}

func parseTool(text string) (Step, error) {
	name, arguments, _ := strings.Cut(strings.ReplaceAll(text, "\u00a0", " "), " ")
	step := Step{Tool: name, Arguments: map[string]any{}}
	if name == "" || (arguments != "" && json.Unmarshal([]byte(arguments), &step.Arguments) != nil) {
		return Step{}, fmt.Errorf(`the marker should read like %stool light_scene {"style": "studio"}`, marker)
	}
	return step, nil
}
