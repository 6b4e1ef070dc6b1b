"""Find a table's column of coders by what it holds, where its name does not give it away."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

from conceptbag.corpora.coders.exports import is_coder_column
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.first_config.survey import column_names
from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.files import holds_files
from conceptbag.corpora.raw.parts import table_files
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.sources import Source
from conceptbag.corpora.stream import read_documents
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.table import cell_text, column_key, wanted_columns
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

_PEOPLE = re.compile(
    r"\b(who|by|ra|name|initials|person|user|reviewer|screener|reader|judge|worker|assessor|expert"
    r"|assistant|student|coder|annotator|rater)s?( ?(id|name))?\b"
)
_LEAST_REPEATED = 0.1  # of the labelled rows
_LEAST_TOLD_APART = 0.9  # of the repeated texts
_LEAST_ROWS_A_CODER = 5
_LEAST_IN_SEVERAL_FILES = 0.5  # of the rows, for files to be coders


def with_found_coder(
    settings: CorpusSettings, source: Source, corpus: Corpus
) -> tuple[CorpusSettings, list[str]]:
    """The settings with the column of coders, if there is one, and what to tell the user."""
    if settings.coder or settings.format != "table" or not settings.text:
        return settings, []
    if not all(path.is_file() or path.is_dir() for path in source.paths):  # a pipe is read once
        return settings, []
    reader_input = source.reader_input(None, settings)
    if corpus.votes:
        return settings.model_copy(update={"coder": _plain_column(reader_input)}), []
    if (repeated := _repeated_share(corpus)) < _LEAST_REPEATED:
        return settings, []
    has_files = len(source.paths) > 1 or holds_files(source.paths[0])
    by_file = has_files and not any(corpus.splits) and repeated >= _LEAST_IN_SEVERAL_FILES
    try:
        names = [*column_names(settings, source.paths[0]), *["file"] * by_file]
        found = list(_telling_columns(reader_input, _free(names, reader_input)))
    except InputError:  # the files have different columns, or a name repeats
        return settings, []
    if not found:
        return settings, []
    name = next((own for own in found if own == "file" or _PEOPLE.search(column_key(own))), None)
    if name is None:
        return settings, [
            f'Many texts come once for each value of the column "{found[0]}". If that says who '
            "gave the labels, name it as --coder, and each text gets its coders' majority."
        ]
    return settings.model_copy(update={"coder": name}), [
        f'Many texts come once for each "{name}", so that is taken as the coder. If that is '
        "wrong, add --coder none."
    ]


def _plain_column(reader_input: ReaderInput) -> str | None:
    """The column that the reader took for the coders' by its name, if every file has it."""
    names = set()
    for file in table_files(reader_input):
        with open_table(file) as table:
            names.add(next(filter(is_coder_column, _free(table.columns, reader_input)), None))
    return names.pop() if len(names) == 1 else None


def _free(names: Iterable[str], reader_input: ReaderInput) -> list[str]:
    taken = set(map(column_key, wanted_columns(reader_input)))
    return [name for name in names if column_key(name) not in taken]


def _repeated_share(corpus: Corpus) -> float:
    """The share of the labelled documents whose text another of them has."""
    is_labelled = [own is not None for own in corpus.labels]
    sizes = Counter(compress(zip(corpus.titles, corpus.texts, strict=True), is_labelled))
    return sum(size for size in sizes.values() if size > 1) / max(sizes.total(), 1)


def _telling_columns(reader_input: ReaderInput, names: list[str]) -> Iterator[str]:
    """Those with few values, which nearly always differ among the rows of a repeated text."""
    kept, rows_of = KeptCells(names), defaultdict(list)
    reader_input = replace(reader_input, keep_all=True, kept=kept)
    for document in read_documents(reader_input) if names else ():
        rows_of[hash(document.full_text())].append(
            [cell_text(c)[:200] for c in kept.rows.popleft()]
        )
    repeated = [rows for rows in rows_of.values() if len(rows) > 1]
    for at, name in enumerate(names):
        sizes = Counter(row[at] for rows in repeated for row in rows)
        told_apart = sum(len({row[at] for row in rows}) > 1 for rows in repeated)
        is_few = 1 < len(sizes) <= sizes.total() / _LEAST_ROWS_A_CODER
        if is_few and told_apart >= _LEAST_TOLD_APART * len(repeated):
            yield name
