"""Keeping macOS from napping a covered Blender, which would slow the timer that serves clients.

Apple's Energy Efficiency Guide for Mac Apps gives the way: tell NSProcessInfo of an activity that the user began.
"""

import ctypes
import sys
from typing import Any

import bpy

# NSActivityUserInitiatedAllowingIdleSystemSleep, so the Mac itself may still sleep.
_USER_INITIATED = 0x00EFFFFF


class Awake:
    def __init__(self) -> None:
        self._can_nap = sys.platform == "darwin" and not bpy.app.background
        self._activity: ctypes.c_void_p | None = None

    def keep(self, wanted: bool) -> None:
        if not self._can_nap or wanted == (self._activity is not None):
            return
        try:
            objc = _ObjectiveC()
        except (OSError, AttributeError):
            self._can_nap = False  # a napping Blender is slow, but it works
            return
        process = objc.send(objc.find_class(b"NSProcessInfo"), b"processInfo")
        if self._activity is None:
            text = ctypes.c_char_p(b"Burin is connected")
            reason = objc.send(objc.find_class(b"NSString"), b"stringWithUTF8String:", text)
            begun = objc.send(process, b"beginActivityWithOptions:reason:", ctypes.c_uint64(_USER_INITIATED), reason)
            self._activity = objc.send(begun, b"retain")
        else:
            objc.send(process, b"endActivity:", self._activity)
            objc.send(self._activity, b"release")
            self._activity = None


class _ObjectiveC:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("/usr/lib/libobjc.A.dylib")
        self._library.objc_getClass.restype = self._library.sel_registerName.restype = ctypes.c_void_p

    def find_class(self, name: bytes) -> ctypes.c_void_p:
        return ctypes.c_void_p(self._library.objc_getClass(name))

    def send(self, receiver: ctypes.c_void_p, selector: bytes, *arguments: Any) -> ctypes.c_void_p:
        """On Apple silicon, objc_msgSend must be called with the method's exact signature."""
        signature = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p, *map(type, arguments))
        method = signature(("objc_msgSend", self._library))
        return ctypes.c_void_p(method(receiver, self._library.sel_registerName(selector), *arguments))
