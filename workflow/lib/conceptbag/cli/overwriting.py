"""Refuse an output that would take the place of what a command reads."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from conceptbag.errors import ConfigError
from conceptbag.layout import is_model_file


def check_inputs_are_kept(output: Path | None, source: Path | None, model: Path) -> None:
    """No path means standard output or input, which the shell may have opened on a file."""
    written, read = _file_status(output, sys.stdout), _file_status(source, sys.stdin)
    if written and read and os.path.samestat(written, read):
        raise ConfigError(
            f"{output or 'Standard output'} is the input, which would be lost. Give -o another "
            "name."
        )
    if output and written and source and output.resolve().is_relative_to(source.resolve()):
        raise ConfigError(f"{output} is one of the texts in {source}. Give -o another name.")
    if output and output.resolve().parent == model.resolve() and is_model_file(output.name):
        raise ConfigError(f"{output} is a part of the model. Give -o another name.")


def _file_status(path: Path | None, stream: object) -> os.stat_result | None:
    """None for what is no regular file, such as a terminal or a pipe."""
    with suppress(OSError, ValueError, AttributeError):
        status = path.stat() if path else os.fstat(stream.fileno())  # type: ignore[attr-defined]
        return status if stat.S_ISREG(status.st_mode) else None
    return None
