"""The flags that say how to read a file, shared by `init`, `train` and `predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from conceptbag.corpora.files import folder_files, open_bytes, suffix
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings


def _flag(name: str, metavar: str | None, explanation: str) -> Any:
    return typer.Option(name, metavar=metavar, help=explanation, rich_help_panel="Reading the file")


Text = Annotated[list[str] | None, _flag("--text", "COL", "The text's column; repeat for more.")]
Title = Annotated[str | None, _flag("--title", "COL", "The title's column.")]
Labels = Annotated[str | None, _flag("--labels", "COL", "The labels' column.")]
LabelSeparator = Annotated[
    str | None, _flag("--label-separator", "TEXT", "What separates several labels in a cell.")
]
LabelColumns = Annotated[
    list[str] | None, _flag("--label-columns", "COL", "A class's 0/1 column; repeat for each.")
]
Split = Annotated[str | None, _flag("--split", "COL", "A column that says train or test.")]
Id = Annotated[str | None, _flag("--id", "COL", "The ids' column; by default one called id.")]
Encoding = Annotated[str | None, _flag("--encoding", "NAME", "Such as cp1252; by default UTF-8.")]
Delimiter = Annotated[
    str | None, _flag("--delimiter", "CHAR", "If not a comma, a semicolon or a tab.")
]
Quote = Annotated[str | None, _flag("--quote", "CHAR", "The quote character, or none.")]
NoHeader = Annotated[bool, _flag("--no-header", None, "The columns have no names: use 1, 2, 3.")]
Sheet = Annotated[str | None, _flag("--sheet", "NAME", "The worksheet of a workbook.")]
Headings = Annotated[
    list[str] | None, _flag("--headings", "NAME", "A MeSH heading as a class; repeat for each.")
]
Format = Annotated[
    str | None, _flag("--format", "NAME", "table, folders, medline, newsgroups, reuters, ohsumed.")
]


def corpus_settings(path: Path | None, *, no_header: bool = False, **flags: Any) -> CorpusSettings:
    """Settings from flags that are named as the corpus keys. No path means standard input."""
    given = {key: value for key, value in flags.items() if value not in (None, [], ())}
    if no_header:
        given["header"] = False
    if path is not None:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        given["path"] = str(path)
        if not given.keys() & {"format", "text", "labels"} and path.name not in ARCHIVE_FORMATS:
            given["format"] = _format_by_content(path)
    try:
        return CorpusSettings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ConfigError(_message(fault["loc"], fault["msg"])) from None


def _format_by_content(path: Path) -> str | None:
    """What a name does not tell: PubMed saves its own format as .txt, and folders hold anything."""
    if path.is_dir():
        endings = {suffix(file) for file in folder_files(path) if not file.name.startswith(".")}
        if ".sgm" in endings:
            return "reuters"
        is_flat = not any(entry.is_dir() for entry in path.iterdir())
        return "medline" if is_flat and endings and endings <= {".xml", ".nbib"} else "folders"
    if not path.is_file():  # A pipe can be read only once.
        return "table"
    with open_bytes(path) as stream:
        start = stream.read(100).lstrip(b"\xef\xbb\xbf \t\r\n")
    return {b"PMID-": "medline", b".I 1\n": "ohsumed", b".I 1\r": "ohsumed"}.get(start[:5])


def _message(place: Sequence[str | int], fault: str) -> str:
    fault = fault.removeprefix("Value error, ")
    return f"--{str(place[0]).replace('_', '-')}: {fault}" if place else fault
