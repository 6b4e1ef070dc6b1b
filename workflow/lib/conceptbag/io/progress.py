"""Progress bars for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], what: str, total: int | None = None, after: float = 10
) -> Iterable[Item]:
    """Show a bar on standard error once the loop has run for `after` seconds."""
    from tqdm import tqdm

    # A log file gets a line now and then, a terminal a live bar.
    interval = 0.5 if sys.stderr.isatty() else 30
    return tqdm(items, what, total, leave=False, delay=after, mininterval=interval)
