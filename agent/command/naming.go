package command

// The arguments in which tools are given objects.
const (
	manyObjects = "objects"
	oneObject   = "mesh_name"
)

// Naming is the part of a step that may name objects: a script's code, or the names that a tool is given.
type Naming struct {
	Code    string   `json:"code"`
	Objects []string `json:"objects"`
}

// Namings returns one for each step.
func (c Command) Namings() (namings []Naming) {
	for _, step := range c.Steps {
		naming := Naming{Code: step.Code, Objects: []string{}}
		for _, object := range step.objects() {
			if name, isText := object.(string); isText && name != Selection {
				naming.Objects = append(naming.Objects, name)
			}
		}
		namings = append(namings, naming)
	}
	return namings
}

func (s Step) objects() []any {
	if list, isList := s.Arguments[manyObjects].([]any); isList {
		return list
	}
	return []any{s.Arguments[manyObjects], s.Arguments[oneObject]}
}

// WithNamings returns the command with changed namings, one for each step.
func (c Command) WithNamings(namings []Naming) Command {
	c = c.clone()
	for i, naming := range namings {
		step := &c.Steps[i]
		switch {
		case len(naming.Objects) == 0:
			step.Code = naming.Code
		case step.Arguments[oneObject] != nil:
			step.Arguments[oneObject] = naming.Objects[0]
		default:
			step.Arguments[manyObjects] = naming.Objects
		}
	}
	return c
}
