"""Errors whose remedy differs for the model, which has tools, and for a person, who has commands."""


def fault(cause: str, *, for_model: str, for_person: str) -> ValueError:
    """A ValueError for the model. Its `for_person` is what the chat shows in its place."""
    error = ValueError(f"{cause}: {for_model}")
    vars(error)["for_person"] = f"{cause}: {for_person}"
    return error
