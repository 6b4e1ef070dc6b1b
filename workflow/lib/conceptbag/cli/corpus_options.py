"""The flags that say how to read a file, shared by the commands that read texts."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from pydantic import ValidationError

from conceptbag.cli.language import choose_language
from conceptbag.corpora.decisions.places import is_store, stores_of
from conceptbag.corpora.raw.content_format import are_mixed_references, format_by_content
from conceptbag.corpora.raw.files import suffix
from conceptbag.corpora.raw.reader_input import ReaderInput, and_more
from conceptbag.corpora.raw.sources import Source, find_files, is_pattern, locate
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings, Format, infer_format

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus
    from conceptbag.corpora.vocabularies.vocabulary import Vocabulary

CorpusFlags = dict[str, Any]  # the corpus keys that were given

COLUMN_ADVICE = "--text COL --labels COL or, with no labels, --text COL --vocabulary FILE"


class _Flag(NamedTuple):
    metavar: str | None
    kind: Any = str
    help: str | None = None  # by default the description of its corpus key


# Each is named as its corpus key, but for no_header.
_TEXT_FLAGS = {
    "text": _Flag("COL", list[str]),
    "title": _Flag("COL"),
    "id": _Flag("COL"),
    "format": _Flag(
        "NAME",
        help="The files' layout, if it is not recognised: table, lines, folders, annif, fasttext, "
        "medline, newsgroups, reuters or ohsumed.",
    ),
    "encoding": _Flag("NAME"),
    "delimiter": _Flag("CHAR"),
    "quote": _Flag("CHAR"),
    "no_header": _Flag(None, bool, "The columns have no names, and are called 1, 2, 3 and so on."),
    "sheet": _Flag("NAME"),
}
_CLASS_FLAGS = {
    "labels": _Flag("COL"),
    "label_separator": _Flag("TEXT"),
    "label_columns": _Flag("COL", list[str]),
    "empty_list": _Flag(
        "WHAT",
        help="A row with [] or only 0s is negative (in no class, the default) or unlabelled.",
    ),
    "vocabulary": _Flag("FILE"),
    "corrections": _Flag("FILE", list[str]),
    "rename": _Flag("OLD=NEW", list[str]),
    "exclude": _Flag("CLASS", list[str]),
    "coder": _Flag("COL"),
    "split": _Flag("COL"),
    "group": _Flag("COL"),
    "date": _Flag("COL"),
    "date_order": _Flag(
        "ORDER", help="Whether 03/04/24 is dmy, mdy or ymd, if the column does not show it."
    ),
}
_MESH_FLAGS = {
    "headings": _Flag("NAME", list[str]),
    "subtree": _Flag("NAME", list[str]),
    "depth": _Flag("N", int),
    "mesh_tree": _Flag("FILE"),
    "major_only": _Flag(
        None, bool, "Count only major topics: the default, unless --headings is all."
    ),
    "others": _Flag(
        "WHAT",
        help="Records in no class: drop (the default), negative (the default with --subtree) or "
        "unlabelled.",
    ),
    "languages": _Flag("CODE", list[str]),
    "require_abstract": _Flag(None, bool, "Drop records that have no abstract, as by default."),
}
_PANELS = {
    "Reading texts": _TEXT_FLAGS,
    "Reading labels": _CLASS_FLAGS,
    "Reading PubMed records": _MESH_FLAGS,
}
_FLAGS = _TEXT_FLAGS | _CLASS_FLAGS | _MESH_FLAGS
_COLUMN_FLAGS = {"title", "id", "split", "label_columns", "label_separator", "header", "sheet"}
# These concern only the documents that are learnt from.
LABEL_FLAGS = (*_CLASS_FLAGS, *_MESH_FLAGS)


def with_corpus_flags(without: Sequence[str] = ()) -> Callable[[Any], Any]:
    """Give a command these flags. It gets those that were given as its argument `flags`."""
    keys = [key for key in _FLAGS if key not in without]

    def decorate(command: Any) -> Any:
        @functools.wraps(command)
        def with_flags(**arguments: Any) -> None:
            values = {key: arguments.pop(key, None) for key in keys}
            flags = {key: value for key, value in values.items() if value not in (None, [])}
            if flags.pop("no_header", False):
                flags["header"] = False
            if "rename" in flags:
                flags["rename"] = _new_names(flags["rename"])
            command(flags=flags, **arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]
        parameters = [*own, *map(_parameter, keys)]
        vars(with_flags)["__signature__"] = inspect.Signature(parameters)
        with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_flags

    return decorate


def _new_names(pairs: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs:
        old, _, new = (part.strip() for part in pair.rpartition("="))
        if not (old and new):
            raise ConfigError(f'--rename takes OLD=NEW, and was given "{pair}".')
        if names.setdefault(old, new) != new:
            raise ConfigError(f'--rename gives "{old}" two new names. Give only one.')
    return names


def _parameter(key: str) -> inspect.Parameter:
    metavar, kind, explanation = _FLAGS[key]
    explanation = explanation or str(CorpusSettings.model_fields[key].description).replace("`", "")
    explanation += " Repeatable." if kind == list[str] else ""
    name = "--" + key.replace("_", "-")
    if kind is bool and key != "no_header":
        name += f"/--no-{name[2:]}"
    panel = next(heading for heading, flags in _PANELS.items() if key in flags)
    option = typer.Option(name, metavar=metavar, help=explanation, rich_help_panel=panel)
    annotation: Any = Annotated[kind | None, option]
    return inspect.Parameter(
        key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def corpus_files(names: Sequence[Path], flags: CorpusFlags) -> list[Path]:
    """What the command line's names and patterns stand for. Not every shell expands a pattern."""
    for name in names:
        if not (is_pattern(name) or name.exists()):
            raise InputError(f"{name} does not exist.")
    return find_files(names, [Path()], "the file's name", unmatched=side_files(flags))


def side_files(flags: CorpusFlags) -> list[Path]:
    names = [flags.get("vocabulary"), flags.get("mesh_tree"), *flags.get("corrections", ())]
    return [Path(name) for name in names if name]


def source_name(files: Sequence[Path]) -> str:
    """What a model or a report calls its files."""
    return and_more(files[0].absolute().name, len(files) - 1)


def corpus_settings(
    names: Sequence[Path], flags: CorpusFlags, needs_labels: bool = False
) -> CorpusSettings:
    """No name means standard input. The first file tells the format."""
    given, files = flags | {"path": list(names)}, corpus_files(names, flags)
    if files and "format" not in flags and files[0].name not in ARCHIVE_FORMATS:
        given["format"] = _format_of(files, flags, needs_labels)
    try:
        settings = CorpusSettings.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ConfigError(_message(fault["loc"], fault["msg"])) from None
    source = Source(files, corrections=[*stores_of(files), *map(Path, settings.corrections)])
    return source.reader_input(None, settings).settings if settings.format == "table" else settings


def _format_of(files: Sequence[Path], flags: CorpusFlags, needs_labels: bool) -> Format:
    if flags.keys() & {"text", "labels"}:
        return "table"
    file, found = files[0], format_by_content(files[0])
    if found == "medline" and are_mixed_references(files):
        return "table"
    # Plain texts can have their labels only from their folders.
    if needs_labels and not found and suffix(file) == ".txt" and file.parent != files[-1].parent:
        return "folders"
    # A flag about columns asks for such a file to be read as any other table.
    if found in ("annif", "fasttext") and flags.keys() & _COLUMN_FLAGS:
        return "table"
    if found == "folders" and flags.keys() & {"headings", "subtree"}:
        return "medline"
    return found or infer_format(flags, str(file))


def lacks_columns(settings: CorpusSettings, file: Path, needs_labels: bool = True) -> bool:
    """Whether a table's texts or labels are not named.

    It needs no labels of its own if it has a vocabulary, corrections or decisions.
    """
    from conceptbag.corpora.tables.formats import has_columns

    if settings.format != "table":
        return False
    if settings.vocabulary or not needs_labels or locate(None, settings).corrections:
        return not settings.text and has_columns(ReaderInput(settings, file))
    return not (settings.text and (settings.labels or settings.label_columns))


def read_labelled(
    names: Sequence[Path], flags: CorpusFlags, language: str, may_lack_classes: bool = False
) -> "tuple[CorpusSettings, Corpus, Vocabulary | None]":
    """Read files to learn from. The corpus's notes say what was chosen for the user."""
    # Imported here, so that the other commands start without pyarrow.
    from conceptbag.corpora.build import load_corpus
    from conceptbag.corpora.first_config import survey
    from conceptbag.corpora.first_config.coder_column import with_found_coder
    from conceptbag.corpora.vocabularies.formats import forget_entries
    from conceptbag.corpora.vocabularies.reading import corpus_vocabulary

    settings = corpus_settings(names, flags, needs_labels=True)
    source = replace(locate(None, settings), may_lack_classes=may_lack_classes)
    file, mesh_tree, vocabulary_file = source.paths[0], source.mesh_tree, source.vocabulary
    if lacks_columns(settings, file):
        raise InputError(f"{survey.describe_columns(settings, file)}\nGive {COLUMN_ADVICE}.")
    if any(map(is_store, source.corrections)):
        settings = with_every_record(settings, flags)
    else:
        settings = survey.with_frequent_headings(settings, source)
    settings, choices = _with_mesh_defaults(settings, flags)
    corpus = load_corpus(None, settings, source)
    with_coder, remarks = with_found_coder(settings, source, corpus)
    if with_coder.coder != settings.coder and not corpus.votes:
        corpus = load_corpus(None, with_coder, source)
    settings, choices = with_coder, choices + remarks
    if vocabulary_file and [] in corpus.labels and not any(corpus.labels) and settings.text:
        settings = settings.model_copy(update={"empty_list": "unlabelled"})
        corpus = load_corpus(None, settings, source)
    if settings.text and "text" not in flags:
        text = " and ".join(filter(None, (settings.title, *settings.text)))
        choices.append(
            f"Each document is its {text}, and its labels are its {settings.labels or 'marks'}. "
            "For others, give --text and --labels. The columns are: "
            f"{', '.join(survey.column_names(settings, file))}."
        )
    corpus.notes[:0] = choices
    language = choose_language(corpus, language).language if vocabulary_file else language
    vocabulary = corpus_vocabulary(settings, vocabulary_file, mesh_tree, language)
    forget_entries()
    return settings, corpus, vocabulary


def with_every_record(settings: CorpusSettings, flags: CorpusFlags) -> CorpusSettings:
    """A person who screens PubMed's records must also see those that have only a title."""
    if settings.format != "medline" or flags.keys() & {"headings", "subtree", "require_abstract"}:
        return settings
    return settings.model_copy(update={"require_abstract": False})


def _with_mesh_defaults(
    settings: CorpusSettings, flags: CorpusFlags
) -> tuple[CorpusSettings, list[str]]:
    """Where the command line's defaults differ from a config's, and a sentence that says so."""
    if settings.all_headings and "headings" in flags and "major_only" not in flags:
        return settings.model_copy(update={"major_only": False}), [
            "Every heading of a record is a label. For its major topics alone, add --major-only."
        ]
    if settings.subtree and "others" not in flags:
        return settings.model_copy(update={"others": "negative"}), [
            "Records outside the subtree are negatives, so that an unrelated text gets no heading. "
            "To leave them out, add --others drop."
        ]
    return settings, []


def _message(place: Sequence[str | int], fault: str) -> str:
    fault = fault.removeprefix("Value error, ")
    return f"--{str(place[0]).replace('_', '-')}: {fault}" if place else fault
