"""The user's own columns, which `predict --keep` carries along beside the documents."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass
class KeptCells:
    """The reader adds a row for each document, and whoever writes the results takes them off."""

    names: Sequence[str] = ()
    rows: deque[list[Any]] = field(default_factory=deque)
    flags: Mapping[str, str] = field(default_factory=dict)  # that named a column, if not --keep
