"""The flags that say how to read a file, shared by `init`, `train` and `predict`."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from pydantic import ValidationError

from conceptbag.corpora.files import folder_files, open_bytes, suffix
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings

CorpusFlags = dict[str, Any]  # the corpus keys that were given


class _Flag(NamedTuple):
    metavar: str | None
    help: str
    kind: Any = str


# Each is named as its corpus key, but for no_header.
_FLAGS = {
    "text": _Flag("COL", "The text's column; repeat for more.", list[str]),
    "title": _Flag("COL", "The title's column."),
    "labels": _Flag("COL", "The labels' column."),
    "label_separator": _Flag("TEXT", "What separates several labels in a cell."),
    "label_columns": _Flag("COL", "A class's 0/1 column; repeat for each.", list[str]),
    "split": _Flag("COL", "A column that says train or test."),
    "id": _Flag("COL", "The ids' column; by default one called id."),
    "encoding": _Flag("NAME", "Such as cp1252; by default UTF-8."),
    "delimiter": _Flag("CHAR", "If not a comma, a semicolon, a tab or a bar."),
    "quote": _Flag("CHAR", "The quote character, or none."),
    "no_header": _Flag(None, "The columns have no names: use 1, 2, 3.", bool),
    "sheet": _Flag("NAME", "The worksheet of a workbook."),
    "headings": _Flag("NAME", "A MeSH heading as a class; repeat for each.", list[str]),
    "format": _Flag("NAME", "table, folders, medline, newsgroups, reuters, ohsumed."),
}
LABEL_FLAGS = ("labels", "label_separator", "label_columns", "split", "headings")


def with_corpus_flags(without: Sequence[str] = ()) -> Callable[[Any], Any]:
    """Give a command these flags. It gets those that were given as its argument `flags`."""
    keys = [key for key in _FLAGS if key not in without]

    def decorate(command: Any) -> Any:
        @functools.wraps(command)
        def with_flags(**arguments: Any) -> None:
            values = {key: arguments.pop(key, None) for key in keys}
            flags = {key: value for key, value in values.items() if value not in (None, [], False)}
            if flags.pop("no_header", False):
                flags["header"] = False
            command(flags=flags, **arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]
        parameters = [*own, *map(_parameter, keys)]
        vars(with_flags)["__signature__"] = inspect.Signature(parameters)
        with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_flags

    return decorate


def _parameter(key: str) -> inspect.Parameter:
    metavar, explanation, kind = _FLAGS[key]
    name, panel = "--" + key.replace("_", "-"), "Reading the file"
    option = typer.Option(name, metavar=metavar, help=explanation, rich_help_panel=panel)
    annotation: Any = Annotated[kind | None, option]
    return inspect.Parameter(
        key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def corpus_settings(path: Path | None, flags: CorpusFlags) -> CorpusSettings:
    """No path means standard input."""
    given = dict(flags)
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
