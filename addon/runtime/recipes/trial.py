"""Trying an action, looking at what it made, and taking it back."""

from typing import Any

from ..common.link import Message
from ..script.call import Call


def run_trial(call: Call) -> Message:
    """The request's "trial" names the kit function that looks. What that returns is the outcome's value."""
    editor, trial = call.editor, call.request["trial"]

    def look() -> Any:
        call.set_time_limit(trial["seconds"])
        return call.kit.function(trial["function"])(**trial["arguments"])

    # Nobody is asked about a trial, so any effect outside undo ends it before it happens.
    call.request.update(approved=False, permit={}, can_answer=False)
    editor.view.hold()
    editor.open_for_script(may_write=True)  # unlike open, this keeps the redo history
    return call.try_out(look, editor.roll_back_keeping_redo)
