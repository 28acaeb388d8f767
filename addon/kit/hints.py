"""Turning a script's error into its fix."""


def explain(error: BaseException, source: str) -> list[str]:
    return []
