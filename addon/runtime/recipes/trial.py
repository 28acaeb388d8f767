"""Trying an action, looking at what it made, and taking it back."""

from collections.abc import Callable
from typing import Any

from ..common.link import Message
from ..script.call import Call
from ..undo import rereading

# Any status but "ok" has the guard and the editor take back all that the call did.
_TRIED = "tried"


class Trial(Call):
    """The request's "trial" names the kit function that looks. What that returns is the outcome's value."""

    def run(self) -> Message:
        # Nobody is asked about a trial, so any effect outside undo ends it before it happens.
        self.request.update(approved=False, permit={}, can_answer=False)
        self._view.hold()
        self._editor.open_for_script(may_write=True)  # unlike open, this keeps the redo history
        outcome = super().run()
        if outcome["status"] == _TRIED:
            outcome["status"] = "ok"
        return outcome

    def when_done(self, callback: Callable[[Message], None]) -> None:
        """A trial never becomes the latest script, whether it works or fails."""

    def _finish_script(self, error_raised: BaseException | None, code: str) -> None:
        if self._outcome["status"] == "ok":
            self._attempt(self._look)
        if self._outcome["status"] == "ok":
            self._outcome["status"] = _TRIED
        super()._finish_script(error_raised, code)

    def _look(self) -> Any:
        look = self.request["trial"]
        self.set_time_limit(look["seconds"])
        return self._kit.function(look["function"])(**look["arguments"])

    def _roll_back(self) -> bool:
        return rereading.roll_back(self._editor) or super()._roll_back()
