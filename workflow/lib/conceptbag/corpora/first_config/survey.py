"""A first look at a file, before there is a config for it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from itertools import compress, islice
from pathlib import Path
from typing import Any

from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.parts import table_files
from conceptbag.corpora.raw.reader_input import ReaderInput, and_more, shortened
from conceptbag.corpora.raw.sources import Source
from conceptbag.corpora.readers import medline, ohsumed
from conceptbag.corpora.readers.citations import usable
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.stray_quotes import QuoteError
from conceptbag.corpora.tables.table import HEAD_ROWS, Table, cell_text
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.corpora.wordless import wordless_remarks
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

_MOST_HEADINGS = 20
_NEW_SHARE_OF_IDS = 0.9
_LEAST_RECORDS_A_HEADING = 3


def describe_columns(settings: CorpusSettings, path: Path) -> str:
    """Each column's name, beside its first value."""
    try:
        table, rows = _first_rows(settings, path)
    except QuoteError:
        # The names are worth showing before the user has found the right quote character.
        table, rows = _first_rows(settings.model_copy(update={"quote": "none"}), path)
    if not table.columns:
        raise InputError(f"{path.name} is empty.")
    names = [shortened(one_line(column)) for column in table.columns]
    width = max(map(len, names))
    lines = [f"The columns of {path.name}, each with its first value:"]
    for position, name in enumerate(names):
        values = (one_line(cell_text(row[position])) for row in rows if position < len(row))
        if name:
            lines.append(f"  {name:{width}}  {shortened(next(filter(None, values), ''))}".rstrip())
    if any(len(column) > 60 for column in table.columns):
        lines.append("If the first row is a document, add --no-header.")
    return "\n".join(lines)


def column_names(settings: CorpusSettings, path: Path) -> list[str]:
    return [name for name in _first_rows(settings, path)[0].columns if name]


def _first_rows(settings: CorpusSettings, path: Path) -> tuple[Table, list[Sequence[Any]]]:
    unnamed = settings.model_copy(update={"text": (), "labels": None})
    with (
        closing(table_files(ReaderInput(unnamed, path))) as files,
        open_table(next(files)) as table,
    ):
        return table, [cells for _, cells in islice(table.rows, HEAD_ROWS)]


def with_frequent_headings(settings: CorpusSettings, source: Source) -> CorpusSettings:
    """Make classes of the commonest major topics, if the records have MeSH and none are chosen."""
    reader_input = source.reader_input(None, settings)
    is_tagged = settings.format == "ohsumed" and ohsumed.is_tagged(reader_input)
    if settings.headings or settings.subtree or not (is_tagged or settings.format == "medline"):
        return settings
    citations = (ohsumed if is_tagged else medline).read_citations(reader_input)
    sizes: Counter[str] = Counter()
    indexed = 0
    for citation in usable(citations, reader_input):
        sizes.update(sorted({heading.name for heading in citation.headings if heading.major}))
        indexed += bool(citation.headings)
    # The heading that was searched for is on nearly every record, and tells none apart.
    telling = [
        name
        for name, size in sizes.most_common()
        if _LEAST_RECORDS_A_HEADING <= size <= 0.9 * indexed
    ]
    if settings.vocabulary and not indexed:
        every = {"headings": ("all",), "major_only": False, "others": "unlabelled"}
        return settings.model_copy(update=every)
    if len(telling) < 2:
        raise InputError(
            f"{reader_input.source} has too few MeSH headings to make classes of: {indexed:,} of "
            f"its {reader_input.records:,} records have an abstract and headings. Export more "
            "records, or name the classes with --headings."
        )
    return settings.model_copy(update={"headings": tuple(telling[:_MOST_HEADINGS])})


def describe_classes(
    corpus: Corpus, files: Sequence[Path], vocabulary: Vocabulary | None, has_more: bool
) -> str:
    """Say how much was read, and refuse a corpus that has nothing to tell apart.

    `has_more` says that there are unlabelled texts besides.
    """
    path = and_more(files[0], len(files) - 1)
    label_sets = {tuple(labels) for labels in corpus.labels if labels is not None}
    classes = sorted({label for labels in label_sets for label in labels})
    offered = {*classes, *(compress(vocabulary.ids, vocabulary.offered) if vocabulary else ())}
    if len(offered) > len(classes) and (has_more or None in corpus.labels):
        labelled = len(corpus) - corpus.labels.count(None)
        how_many = f"{labelled:,} of them" if labelled else "none of them"
        summary = (
            f"Read {len(corpus):,} documents from {path}, {how_many} labelled. The "
            f"vocabulary gives {len(offered):,} classes."
        )
        return "\n  ".join([summary, *wordless_remarks(corpus)])
    if not classes and corpus.votes:
        raise InputError(
            f"The coders of {path} tie on every text, so none has a label. Check that they spell "
            "the classes alike, or join the spellings with --rename."
        )
    if not classes:
        raise InputError(
            f"No document of {path} has a label. A table needs a column of them, a folder needs "
            "a folder a class inside it, and PubMed records need the chosen headings. To start "
            "with no labels, list the classes in a file, and give it as --vocabulary."
        )
    if len(label_sets) == 1:
        raise InputError(
            f'Every labelled document of {path} has the label "{shortened(classes[0])}". '
            "A study needs at least two classes."
        )
    noun = "class" if len(classes) == 1 else "classes"
    summary = f"Read {len(corpus):,} documents in {len(classes):,} {noun} from {path}."
    if len(classes) > _NEW_SHARE_OF_IDS * sum(len(labels or ()) for labels in corpus.labels):
        summary += (
            "\n  Hardly a class has two documents. Are the labels ids or free text, or --text and "
            "--labels swapped?"
        )
    return "\n  ".join([summary, *wordless_remarks(corpus)])
