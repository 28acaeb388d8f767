package words

import "errors"

// Fault is an error with two wordings: one for the model, which has tools, and one for a person, who has commands.
type Fault struct{ ForModel, ForPerson string }

func (f Fault) Error() string { return f.ForModel }

// Remedies returns a Fault whose cause reads the same for both.
func Remedies(cause, forModel, forPerson string) Fault {
	return Fault{ForModel: cause + ": " + forModel, ForPerson: cause + ": " + forPerson}
}

// ForPerson returns the text of an error as a person should read it.
func ForPerson(err error) string {
	if fault, ok := errors.AsType[Fault](err); ok {
		return fault.ForPerson
	}
	return err.Error()
}
