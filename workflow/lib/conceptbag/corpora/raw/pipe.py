"""Standard input from a pipe or a terminal, which can tell when its writer has paused."""

import codecs
import io
import os
import select
import stat
import sys
import time
from collections import deque
from typing import Self

from conceptbag.limits import MAX_LINE_CHARACTERS

_READ_BYTES = 1 << 16
# The more has come, the longer the wait for more, so a quick writer's batches are never cut.
_SECONDS_A_BYTE, _LONGEST_WAIT = 1e-5, 0.25


class Pipe:
    """Its lines, with every kind of line end as a newline."""

    def __init__(self, descriptor: int, encoding: str) -> None:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        decoder = codecs.getincrementaldecoder("utf-8-sig" if is_utf8 else encoding)()
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._descriptor, self._patience, self._has_ended = descriptor, 0.0, False
        self._lines: deque[str] = deque()
        self._unfinished: list[str] = []
        self._unfinished_characters = 0
        self._fault: OSError | UnicodeError | None = None

    @classmethod
    def on_standard_input(cls, encoding: str | None) -> Self | None:
        """None for a file, which never keeps its reader waiting, and on Windows."""
        if sys.platform == "win32":  # where `select` takes only sockets
            return None
        try:
            descriptor = sys.stdin.fileno()
            is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
        except (OSError, ValueError, AttributeError):
            return None
        return None if is_file else cls(descriptor, encoding or "utf-8")

    def has_paused(self) -> bool:
        """Whether nothing but blank lines can be read without waiting."""
        while not self._has_ended and all(map(str.isspace, self._lines)):
            if len(self._lines) > _READ_BYTES:  # a flood of them, which must not pile up
                return False
            started = time.monotonic()
            is_ready = select.select([self._descriptor], [], [], self._patience)[0]
            self._patience = max(0, self._patience - (time.monotonic() - started))
            if not is_ready:
                return True
            self._read()
        return False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        while not self._lines and not self._has_ended:
            self._read()
        if self._lines:
            return self._lines.popleft()
        raise self._fault or StopIteration

    def _read(self) -> None:
        try:
            data = os.read(self._descriptor, _READ_BYTES)
            *ended, rest = self._decoder.decode(data, final=not data).split("\n")
        except (OSError, UnicodeError) as fault:  # kept for the reader, which puts it into words
            self._fault, self._has_ended = fault, True
            return
        self._patience = min(_LONGEST_WAIT, self._patience + _SECONDS_A_BYTE * len(data))
        if ended:
            ended[0] = "".join([*self._unfinished, ended[0]])
            self._lines.extend(line + "\n" for line in ended)
            self._unfinished, self._unfinished_characters = [], 0
        self._unfinished.append(rest)
        self._unfinished_characters += len(rest)
        # The reader refuses such a line, so the rest of it is not waited for.
        self._has_ended = not data or self._unfinished_characters > MAX_LINE_CHARACTERS
        if self._has_ended and (last := "".join(self._unfinished)):
            self._lines.append(last)
