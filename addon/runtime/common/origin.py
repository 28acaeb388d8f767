"""Telling Burin's own code from a script's and from other add-ons'."""

# This module is ADDON.build_HASH.runtime.common.origin.
_BUILD = __name__.rsplit(".", 3)[0]
_ADDON = _BUILD.rpartition(".")[0]


def is_runtime(module: str) -> bool:
    return module.startswith(f"{_BUILD}.runtime.")


def is_burin(module: str) -> bool:
    """The installed add-on, or anything that a client has sent to it."""
    return module.startswith(f"{_ADDON}.")
