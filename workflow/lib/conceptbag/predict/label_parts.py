"""Write one part of a labelled corpus: the rows of `predict`, each with its file."""

import os
from collections.abc import Iterable
from pathlib import Path

from conceptbag.corpora.document import Document
from conceptbag.io.storage import PathLike, atomic_path, write_text
from conceptbag.predict.label_files import write_rows
from conceptbag.predict.labelling import Labeller


def write_part(
    target: PathLike, labeller: Labeller, documents: Iterable[Document], file: Path
) -> list[str]:
    """Returns what the user should be told about the labels."""
    traced = {"file": _as_text(file)}
    batches = ([traced | row for row in rows] for rows in labeller.label(documents))
    with atomic_path(target) as scratch, scratch.open("wb") as part:
        write_rows(part, "parquet", {"file": str} | labeller.columns, batches, separator=";")
    if not labeller.counts.texts:
        return ["It holds no texts."]
    return labeller.counts.notes(labeller.model.familiarity)


def write_notes(target: PathLike, notes: Iterable[str], file: Path) -> None:
    write_text(target, "".join(f"{_as_text(file)}: {note}\n" for note in notes))


def _as_text(file: Path) -> str:
    """A file's name need not be UTF-8, but parquet's text must."""
    return os.fsencode(file).decode(errors="backslashreplace")
