"""A corpus in several files, or in a folder or an archive of tables, read as if they were one."""

import io
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from conceptbag.corpora.decisions.places import is_store
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.decisions import DECISION
from conceptbag.corpora.raw.files import (
    holds_files,
    input_kind,
    members,
    open_lines,
    reporting_damage,
    suffix,
)
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.raw.recognition import REFERENCES, SPLIT_WORDS, Kind
from conceptbag.errors import InputError
from conceptbag.settings.corpus import TABLE_ENDINGS, CorpusSettings

_HELD_BYTES = 1 << 22
# The text and the labels of the kinds of file that need no keys.
_USUAL_COLUMNS: dict[Kind | None, tuple[str, str]] = {
    **dict.fromkeys(REFERENCES, ("abstract", "keywords")),
    Kind.RASA: ("text", "intent"),
    Kind.PAIRS: ("text", "label"),
    Kind.FASTTEXT: ("text", "labels"),
}

_Read = Callable[[ReaderInput], Iterable[Document]]
_Parts = Callable[[ReaderInput], Iterable[ReaderInput]]


def split_named(name: str) -> str | None:
    """Of a file or a list, such as train-00001.parquet or oos_test."""
    words = re.findall("[a-z]+", name.lower())
    splits = {SPLIT_WORDS[word] for word in words if word in SPLIT_WORDS}
    return splits.pop() if len(splits) == 1 else None


def is_table_file(ending: str, kind: Kind | None) -> bool:
    """Whether a file in a folder is one. Of YAML files, only Rasa's are."""
    return kind in _USUAL_COLUMNS or (ending in TABLE_ENDINGS and ending not in (".yml", ".yaml"))


def table_files(reader_input: ReaderInput) -> Generator[ReaderInput, None, None]:
    """Each file that was given, and each table in a folder or an archive. Read one at a time."""
    for given in reader_input.each_path():
        if not (given.path and holds_files(given.path)):
            yield given
            continue
        kinds = {part.file: input_kind(part) for part in _inside(given.unnoted())}
        tables = {path for path, kind in kinds.items() if is_table_file(suffix(path), kind)}
        if not set(REFERENCES).isdisjoint(kinds.values()):
            tables |= {path for path, kind in kinds.items() if kind == Kind.MEDLINE}
        tables = tables or {path for path, kind in kinds.items() if kind == Kind.TABLE}
        if not tables:
            raise InputError(
                f"{given.source} holds no table. To read a folder a class, leave out "
                f"{given.key('text')}, {given.key('labels')} and {given.key('format')}."
            )
        if others := [path.name for path in kinds if path not in tables]:
            given.remarks.append(f"Files in {given.source} that are no tables: {listing(others)}.")
        yield from (part for part in _inside(given) if part.file in tables)


def _inside(folder: ReaderInput) -> Iterator[ReaderInput]:
    for name, stream in members(folder):
        shown = f"{name} in {folder.source}"
        # To go back in a compressed tar archive, all that comes before must be unpacked again.
        with reporting_damage(shown):
            if not folder.file.is_dir() and len(start := stream.read(_HELD_BYTES)) < _HELD_BYTES:
                stream = io.BytesIO(start)
        yield replace(folder, path=folder.file / name, shown_as=shown, member=stream)


def in_turn(read: _Read, parts: _Parts, whole: ReaderInput) -> Iterator[Document]:
    """Documents with no id are numbered on from one part to the next.

    Parts that are all named for a split, as train.csv and test.csv are, give their documents that.
    A part with ids is its rows' coder, if they have none, since a tool may export a file for each.
    """
    has_splits, count = not whole.keep_all and _are_splits(read, parts, whole.unnoted()), 0
    whole.may_have_guesses = whole.has_id_column = True
    whole.may_have_coders = whole.settings.format == "table"
    names: set[str] = set()
    for part in parts(whole):
        part = replace(part, first_number=count + 1, remarks=[], has_id_column=False)
        split = _split_of(part) if has_splits else None
        names.add(name := part.source if part.file.stem in names else part.file.stem)
        for document in read(part):
            count += 1
            document = document._replace(split=document.split or split) if split else document
            is_coder = part.has_id_column and not (whole.keep_all or whole.is_glance)
            if is_coder and document.coder is None:
                whole.file_coders.add(name)
                document = document._replace(coder=name)
            yield document
        whole.has_id_column &= part.has_id_column
        whole.remarks += [
            remark if part.source in remark else f"{part.source}: {remark}"
            for remark in part.remarks
        ]
    if has_splits:
        whole.remarks.append("The files' names say which are training and test documents.")


def _are_splits(read: _Read, parts: _Parts, whole: ReaderInput) -> bool:
    """A file that gives no documents, such as a list of the classes, needs no such name."""
    return {"train", "test"} <= set(map(_split_of, parts(whole))) and not any(
        any(read(part)) for part in parts(whole) if not _split_of(part)
    )


def _split_of(part: ReaderInput) -> str | None:
    return split_named(part.file.name) or split_named(part.file.parent.name)


def with_usual_columns(reader_input: ReaderInput) -> CorpusSettings:
    """The settings, with the columns that need no naming in this kind of file."""
    settings = reader_input.settings
    wants_notes = (settings.labels or "").lower() == "notes"
    if settings.format not in ("table", "fasttext") or (settings.text and not wants_notes):
        return settings
    with closing(table_files(reader_input.unnoted())) as parts:
        # PubMed's records have columns only among other references.
        kinds = (kind for kind in map(input_kind, parts) if kind != Kind.MEDLINE)
        kind = Kind.FASTTEXT if settings.format == "fasttext" else next(kinds, None)
    if kind not in _USUAL_COLUMNS:
        return settings
    text, labels = _USUAL_COLUMNS[kind]
    labels = settings.labels or labels
    if kind in REFERENCES and (wants_notes or not settings.labels):
        is_screened = any(map(_has_decisions, table_files(reader_input.unnoted())))
        has_store = not wants_notes and any(map(is_store, reader_input.corrections))
        labels = "decision" if is_screened or has_store else labels
    usual: dict[str, object] = {"labels": None if settings.label_columns else labels}
    if not settings.text:
        title = settings.title or ("title" if kind in REFERENCES else None)
        usual |= {"text": (text,), "title": title}
    return settings.model_copy(update=usual)


def _has_decisions(part: ReaderInput) -> bool:
    if input_kind(part) not in REFERENCES:
        return False
    with open_lines(part) as lines:
        return any(map(DECISION.search, lines))
