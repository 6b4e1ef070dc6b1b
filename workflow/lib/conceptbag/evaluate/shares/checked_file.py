"""Read a checked sample: a table with labels, or a sheet of `predict` that has been gone over."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.files import holds_files
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.stream import read_documents
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.table import cell_text, column_key, head_of_rows
from conceptbag.errors import InputError
from conceptbag.evaluate.shares.checked_texts import CheckedText
from conceptbag.io.spreadsheets import as_written
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.validation import validate

_USUAL_NAMES = ("labels", "label", "class")


def read_checked(
    path: Path,
    file: CorpusSettings,
    label_keys: dict[str, Any],
    group_columns: Sequence[str],
    classes: Sequence[str],
) -> tuple[list[CheckedText], list[str]]:
    """The checked texts, and notes for the user.

    The columns have the names of the counted `file`, or else `id`, `title` and `text`.
    `label_keys` are the corpus keys that were given for its labels.
    """
    if not path.exists() or holds_files(path):
        raise InputError(f"{path} is no file. Give --checked a table of texts and their labels.")
    wanted = [
        *file.text,
        *filter(None, [file.id, label_keys.get("labels")]),
        "text",
        "id",
        "labels",
    ]
    settings = CorpusSettings.model_validate({"text": wanted, "encoding": _encoding(path, file)})
    with open_table(ReaderInput(settings, path, has_keys=False)) as table:
        columns, head = table.columns, [cells for _, cells in head_of_rows(table.rows)]
    if not columns:
        raise InputError(f"{path.name} is empty. Give --checked a table of texts and their labels.")
    present = set(map(column_key, columns))

    def first_of(*choices: Sequence[str | None]) -> list[str]:
        named = ([name for name in own if name] for own in choices)
        return next((own for own in named if own and present >= set(map(column_key, own))), [])

    text, ids = first_of(file.text, ["text"]), first_of([file.id], ["id"])
    if not (text or ids):
        raise InputError(
            f'{path.name} has no column "{next(iter(file.text), "text")}" and no column "id". Its '
            f"columns are: {listing(filter(None, columns))}. A checked text needs one of them."
        )
    if not label_keys.keys() & {"labels", "label_columns"}:
        taken = set(map(column_key, [*text, *ids, *group_columns]))
        label_keys = label_keys | {"labels": _label_column(path, columns, head, taken, classes)}
    if "labels" in label_keys and not any(";" in name for name in classes):
        label_keys = {"label_separator": ";"} | label_keys
    title, cells = first_of([file.title], ["title"] * (not file.text)), first_of(group_columns)
    keys = {"text": text or ids, "title": next(iter(title), None), "encoding": settings.encoding}
    kept = KeptCells([*cells, *ids, *first_of(["checked"])])
    reader_input = ReaderInput(
        validate(CorpusSettings, keys | label_keys, "count"), path, kept=kept
    )
    checked, unlabelled, is_ticked = [], 0, False
    for document in read_documents(reader_input):
        row = kept.rows.popleft() if kept.names else []
        own_id = as_written(cell_text(row[len(cells)]).strip()) if ids else ""
        document = document._replace(id=own_id, text=as_written(document.text) * bool(text))
        if document.labels is None:
            unlabelled += 1
        else:
            checked.append(CheckedText(document, bool(text), row[: len(cells)] or None))
            is_ticked |= "checked" in present and bool(cell_text(row[-1]).strip())
    if not checked:
        raise InputError(f"No row of {path.name} has a label. Fill in its column of labels.")
    if reader_input.may_have_guesses and unlabelled and not is_ticked:
        raise InputError(
            f"{path.name} has mended rows, but none that is marked as right, and mistakes alone "
            'are no random sample. Write x in the column "checked" beside the right ones.'
        )
    passed_over = (
        f"Rows of {path.name} with no labels, passed over: {unlabelled:,}. The shares hold only if "
        "the others are a random sample. For a text in no class, write []."
    )
    return checked, [passed_over] * bool(unlabelled)


def _encoding(path: Path, file: CorpusSettings) -> str | None:
    """A sample that `count` wrote is in UTF-8, whatever the counted file is in."""
    with suppress(UnicodeDecodeError):
        if not file.encoding or path.read_bytes().decode():
            return None
    return file.encoding


def _label_column(
    path: Path,
    columns: list[str],
    head: list[Sequence[Any]],
    taken: set[str],
    classes: Sequence[str],
) -> str:
    """One with a usual name, or else the only one that mostly holds the model's classes."""
    free = {
        column_key(name): at for at, name in enumerate(columns) if column_key(name) not in taken
    }
    if usual := [columns[free[name]] for name in _USUAL_NAMES if name in free]:
        return usual[0]
    known, fitting = set(classes), []
    for at in free.values():
        cells = [cell for row in head if at < len(row) and (cell := cell_text(row[at]).strip())]
        if 2 * sum(cell.split(";")[0] in known or cell in known for cell in cells) > len(cells):
            fitting.append(columns[at])
    if len(fitting) != 1 or column_key(fitting[0]) == "predicted":
        raise InputError(
            f"Say which column of {path.name} has the checked labels, with --labels. Its columns "
            f"are: {listing(filter(None, columns))}."
        )
    return fitting[0]
