"""Starting other Blenders so that, on Windows, they end with this one however it ends."""

import ctypes
import functools
import subprocess
import sys
from typing import Any

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 64-bit Windows. Only its flags are used."""

    _fields_ = (("time_limits", ctypes.c_int64 * 2), ("flags", ctypes.c_uint32), ("other_limits", ctypes.c_byte * 124))


def start(command: list[str], **streams: Any) -> subprocess.Popen[bytes]:
    process: Any = subprocess.Popen(command, **streams)
    if sys.platform == "win32":
        # If Windows refuses, the work is still worth doing.
        _kernel().AssignProcessToJobObject(_job(), ctypes.c_void_p(int(process._handle)))
    started: subprocess.Popen[bytes] = process
    return started


def run(command: list[str], timeout: float | None = None) -> subprocess.CompletedProcess[bytes]:
    with start(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=timeout)
        except BaseException:  # also a stop
            process.kill()
            raise
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


if sys.platform == "win32":

    @functools.cache
    def _kernel() -> ctypes.WinDLL:
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        return kernel

    @functools.cache
    def _job() -> ctypes.c_void_p:
        """Its handle stays open until this Blender ends, and Windows then ends the processes in it."""
        job = ctypes.c_void_p(_kernel().CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        _kernel().SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
        return job
