"""Answers and errors that differ for the model, which has tools, and for a person, who has commands."""


class _Answer(str):
    for_person: str


def answer(*, for_model: str, for_person: str) -> str:
    """Text for the model. Its `for_person` is what the chat shows in its place."""
    text = _Answer(for_model)
    text.for_person = for_person
    return text


def fault(cause: str, *, for_model: str, for_person: str) -> ValueError:
    """A ValueError for the model. Its `for_person` is what the chat shows in its place."""
    error = ValueError(f"{cause}: {for_model}")
    vars(error)["for_person"] = f"{cause}: {for_person}"
    return error
