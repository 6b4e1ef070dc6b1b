"""The garbage collector's setting for a short-lived process."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Sweeping numba's many objects, or a model's, can take a quarter of a short job."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or the exit would sweep them all once more
