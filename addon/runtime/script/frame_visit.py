"""A script that looks at other frames and comes back has only read, as playing the animation does."""

import bpy

from ..common import unkeyed


class FrameVisit:
    """It refers to Blender's data, so it must end before the script's first write."""

    def __init__(self) -> None:
        self.scene = bpy.context.scene
        self._start = self._now()
        self._has_left = False
        # Unlike assigning to frame_current, frame_set applies the keys at once.
        self.called_frame_set = False
        self._poses = list(unkeyed.animated_values())

    def _now(self) -> tuple[int, float]:
        return self.scene.frame_current, self.scene.frame_subframe

    def before_change(self, name: str) -> None:
        self.called_frame_set |= name == "frame_set"
        self._has_left |= self._now() != self._start

    @property
    def only_looked(self) -> bool:
        """A script that calls frame_set with the present frame alone wants the keys applied."""
        return self._now() == self._start and (self._has_left or not self.called_frame_set)

    def take_back(self) -> tuple[int, float]:
        """Return to the first frame and its poses that have no key yet. The result is the frame that was left."""
        left = self._now()
        self.scene.frame_set(self._start[0], subframe=self._start[1])
        unkeyed.put_back(self._poses)
        bpy.context.view_layer.update()
        return left
