"""Where the decisions on a corpus are stored. Imported with the Snakefile, so kept light."""

import os
from collections.abc import Iterable
from pathlib import Path

STORE_ENDING = ".decisions.sqlite"
JOURNAL_ENDING = f"{STORE_ENDING}-journal"  # SQLite's, while it writes


def is_store(path: Path) -> bool:
    return path.name.endswith(STORE_ENDING)


def store_beside(path: Path) -> Path:
    """The store of a file or a folder, whether or not it exists."""
    named = path.resolve() if path.name in ("", "..") else path
    return named.with_name(named.name + STORE_ENDING)


def stores_of(paths: Iterable[Path]) -> list[Path]:
    """The stores that exist beside these files and folders, and directly inside the folders."""
    stores = []
    for path in paths:
        stores += [
            store_beside(path),
            *sorted(path.glob(f"*{STORE_ENDING}") if path.is_dir() else ()),
        ]
    return list(filter(os.path.isfile, stores))  # pathlib raises on a name that is too long
