"""How memory is handled in a short-lived process."""

import atexit
import ctypes
import gc
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for these settings


def collect_garbage_rarely() -> None:
    """Sweeping numba's many objects, or a model's, can take a quarter of a short job."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or the exit would sweep them all once more


def keep_freed_memory() -> None:
    """For batch after batch, whose memory the system would otherwise take back and clear."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_TRIM_THRESHOLD, 200_000_000)
        ctypes.CDLL(None).mallopt(_MMAP_THRESHOLD, 32_000_000)
