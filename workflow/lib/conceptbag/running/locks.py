"""Tell a lock that a living run holds from one that a dead run left behind."""

from contextlib import suppress
from pathlib import Path

from conceptbag.errors import WriteError
from conceptbag.running.snakemake_internals import remove_locks

_FOLDER = Path(".snakemake")


class RunLock:
    """The system drops these locks when the process ends, however it ends."""

    def __init__(self) -> None:
        """Waits for any run that is starting, since Snakemake checks and locks in two steps."""
        import fcntl  # here, so that Windows gets as far as being told to use WSL

        try:
            _FOLDER.mkdir(exist_ok=True)
            self._starting = (_FOLDER / "starting.lock").open("a+")
            self._running = (_FOLDER / "running.lock").open("a+")
        except OSError as error:
            raise WriteError(f"Cannot write {error.filename}: {error.strerror}.") from error
        with suppress(OSError):  # without file locks, Snakemake's own are left as they are
            fcntl.flock(self._starting, fcntl.LOCK_EX)
            with suppress(BlockingIOError):  # another run is alive
                fcntl.flock(self._running, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_locks()
            fcntl.flock(self._running, fcntl.LOCK_SH)

    def started(self) -> None:
        """Snakemake has locked this run's files, so the next run may look at them."""
        self._starting.close()
