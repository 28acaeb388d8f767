"""What a rewritten script calls."""

from typing import Any

from . import effects, hardening
from .guard import Guard


class Hooks:
    """What hardened scripts call. Their functions may outlive the call, so these work without a guard."""

    harden = staticmethod(hardening.harden)

    @staticmethod
    def yield_to_stop() -> None:
        if Guard.active:
            Guard.active.stopper.yield_to_stop()

    @staticmethod
    def before_use(owner: Any, name: str) -> Any:
        if Guard.active:
            Guard.active.note(owner)
            for effect in effects.of_call(owner, name, (), {}):
                Guard.active.meet(effect)
        return owner

    @staticmethod
    def before_write(owner: Any, name: str) -> Any:
        if Guard.active:
            Guard.active.note(owner)
            Guard.active.before_write(owner, name)
        return owner
