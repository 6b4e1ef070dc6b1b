"""Refuse an output that would take the place of what a command reads, or of a person's work."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from conceptbag.errors import ConfigError
from conceptbag.io.edits import free_name, holds_work, note_file
from conceptbag.io.layout import is_model_file
from conceptbag.io.storage import atomic_path


def check_inputs_are_kept(output: Path | None, sources: Sequence[Path], model: Path) -> None:
    """No path means standard output or input, which the shell may have opened on a file."""
    written = _file_status(output, sys.stdout)
    for read in [_file_status(each, None) for each in sources] or [_file_status(None, sys.stdin)]:
        if written and read and os.path.samestat(written, read):
            raise ConfigError(
                f"{output or 'Standard output'} is the input, which would be lost. Give -o another "
                "name."
            )
    for source in sources:
        if output and written and output.resolve().is_relative_to(source.resolve()):
            raise ConfigError(f"{output} is one of the texts in {source}. Give -o another name.")
    if output and output.resolve().parent == model.resolve() and is_model_file(output.name):
        raise ConfigError(f"{output} is a part of the model. Give -o another name.")


@contextmanager
def replacing_untouched(output: Path) -> Iterator[BinaryIO]:
    """Yield a file to write. If `output` is edited meanwhile, both are kept."""
    with atomic_path(output) as scratch:
        with scratch.open("wb") as file:
            yield file
        note_file(scratch)
        if holds_work(output):
            spare = scratch.replace(free_name(output, "new"))
            raise ConfigError(
                f"{output} was edited while this ran, and is left as it is. The new output is in "
                f"{spare}."
            )


def _file_status(path: Path | None, stream: object) -> os.stat_result | None:
    """None for what is no regular file, such as a terminal or a pipe."""
    with suppress(OSError, ValueError, AttributeError):
        status = path.stat() if path else os.fstat(stream.fileno())  # type: ignore[attr-defined]
        return status if stat.S_ISREG(status.st_mode) else None
    return None
