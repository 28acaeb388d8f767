package session

// Dialogs asks the user, in the chat or on the command line.
// Each question returns context.Canceled if the user backs out.
type Dialogs interface {
	Confirmer
	// Pick returns the index of the chosen entry.
	Pick(title string, choices []string) (int, error)
	// Input returns a line of text. A secret one is not shown while it is typed.
	Input(title string, secret bool) (string, error)
	// Say tells the user something that needs no answer.
	Say(text string)
}

// Confirmer is the part of Dialogs that even a front end without a terminal can offer.
type Confirmer interface {
	Confirm(question Question) (bool, error)
}

// ConfirmFunc makes a Confirmer of a function.
type ConfirmFunc func(Question) (bool, error)

// Confirm implements Confirmer.
func (f ConfirmFunc) Confirm(question Question) (bool, error) { return f(question) }

// Topic says what a Question is about.
type Topic int

// The topics of questions.
const (
	// OthersEdits asks whether an undo or a redo may take other work along. The detail names that work.
	OthersEdits Topic = iota
	// PutFilesBack asks whether files follow an undo. The detail reads like "restore a.png, and remove b.png".
	PutFilesBack
	// TurnUndoOn asks whether Blender's preferences may be changed so that undo works.
	TurnUndoOn
	// ReplaceFile asks whether the file in the detail may be replaced.
	ReplaceFile
)

// Question is answered with yes or no.
type Question struct {
	Topic  Topic
	Detail string
}

// String words the question for a person.
func (q Question) String() string {
	switch q.Topic {
	case OthersEdits:
		return "Go ahead, although " + q.Detail + "?"
	case PutFilesBack:
		return "Put the files back too? That would " + q.Detail + "."
	case TurnUndoOn:
		return "Turn on Global Undo in Blender's preferences, with at least 32 steps?"
	default:
		return "Replace " + q.Detail + "?"
	}
}
