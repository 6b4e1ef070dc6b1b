"""Read the texts to label, and the decisions on them so far. For `next` and `label`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conceptbag.cli.corpus_options import (
    CorpusFlags,
    corpus_settings,
    lacks_columns,
    with_every_record,
)
from conceptbag.cli.language import choose_language
from conceptbag.corpora.decisions.places import is_store
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.raw.sources import Source, locate
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus
    from conceptbag.corpora.decisions.pile import Pile


def pile_source(names: Sequence[Path], flags: CorpusFlags) -> tuple[CorpusSettings, Source]:
    """The files need no labels. An author's keywords and NLM's headings are none, unless named."""
    from conceptbag.corpora.first_config import survey

    settings = with_every_record(corpus_settings(names, flags, needs_labels=True), flags)
    if settings.labels == "keywords" and "labels" not in flags:
        settings = settings.model_copy(update={"labels": "decision"})
    source = locate(None, settings)
    if lacks_columns(settings, source.paths[0], needs_labels=False):
        columns = survey.describe_columns(settings, source.paths[0])
        raise InputError(f"{columns}\nGive --text COL, and --labels COL if some rows have labels.")
    return settings, source


def read_pile(
    names: Sequence[Path],
    flags: CorpusFlags,
    language: str,
    find: str | None,
    more: Sequence[str] = (),
) -> "Pile":
    """The corpus's notes say what was read. `find` may be a new class, or be spelt loosely.

    `more` are further texts to label, which have no ids.
    """
    from conceptbag.corpora.decisions.own_fields import dois_of
    from conceptbag.corpora.decisions.pile import Pile
    from conceptbag.corpora.decisions.standing import read_stores, renamed
    from conceptbag.corpora.vocabularies.reading import corpus_vocabulary

    settings, source = pile_source(names, flags)
    stores = list(filter(is_store, source.corrections))
    decisions = read_stores(stores)
    decided = {label for each in decisions for label in each.labels or ()}
    corpus = _without_decisions(settings, source, decided)
    decisions = [
        renamed(each, lambda label: settings.rename.get(label, label))
        for each in decisions
        if not (each.labels and set(each.labels) <= set(settings.exclude))
    ]
    language = choose_language(corpus, language).language if source.vocabulary else language
    vocabulary = corpus_vocabulary(settings, source.vocabulary, source.mesh_tree, language)
    if find is not None:
        labels = [*corpus.labels, *(each.labels for each in decisions)]
        classes = {label for own in labels for label in own or ()}
        find = _class_to_find(find, classes, source)
        if find not in classes and (mark := _mark_for_included(find, classes, settings.labels)):
            corpus.notes.append(f'The label {mark} is taken to mean "{find}".')
            find = mark
    dois = dois_of(corpus, source.reader_input(None, settings))
    pile = Pile(
        _with_texts(corpus, more), decisions, find, vocabulary, dois and [*dois, *[""] * len(more)]
    )
    if not len(pile):
        raise InputError(f"{source.paths[0]} has no texts. Check --text.")
    counts = {
        "Duplicates, taken once": pile.duplicates,
        "Records with no text, left out": pile.empty,
        f"Decisions read from {listing(store.name for store in stores)}": len(pile.log),
        "Decisions kept for texts that are no longer in the file": pile.gone,
    }
    pile.corpus.notes += [f"{what}: {count:,}." for what, count in counts.items() if count]
    return pile


def _without_decisions(settings: CorpusSettings, source: Source, decided: set[str]) -> "Corpus":
    """The file's own labels. A class to rename or exclude may be known only to the decisions."""
    from conceptbag.corpora.build import load_corpus

    rename = {old: new for old, new in settings.rename.items() if old not in decided}
    exclude = tuple(name for name in settings.exclude if name not in decided)
    sheets = [path for path in source.corrections if not is_store(path)]
    own = settings.model_copy(update={"rename": rename, "exclude": exclude})
    corpus = load_corpus(None, own, replace(source, corrections=sheets))
    new_names = {name: settings.rename.get(name, name) for name in decided}
    for row, labels in enumerate(corpus.labels):
        if labels and not decided.isdisjoint(labels):
            kept = {new_names.get(name, name) for name in labels if name not in settings.exclude}
            corpus.labels[row] = sorted(kept) or None
    return corpus


def _with_texts(corpus: "Corpus", texts: Sequence[str]) -> "Corpus":
    blanks = [""] * len(texts)
    added = {"ids": blanks, "titles": blanks, "texts": [text.strip() for text in texts]}
    columns: dict[str, Any] = {
        name: [*column, *added.get(name, [None] * len(texts))]
        for name, column in vars(corpus).items()
        if isinstance(column, list) and name != "notes"
    }
    return replace(corpus, **columns)


def _mark_for_included(find: str, classes: set[str], column: str | None) -> str | None:
    """Of a column of screening decisions such as 1 and 0, or yes and no, the one that includes."""
    from conceptbag.corpora.labels.decisions import SCREENING_COLUMN
    from conceptbag.corpora.tables.annotations import MARKS

    marks = {name: MARKS.get(name.casefold()) for name in classes}
    including = [name for name, mark in marks.items() if mark]
    is_screening = any(map(SCREENING_COLUMN.search, (find, column or "")))
    is_plain = len(including) == 1 and None not in marks.values()
    return including[0] if is_screening and is_plain else None


def _class_to_find(typed: str, classes: Iterable[str], source: Source) -> str:
    from conceptbag.corpora.corrections.typed_labels import TypedLabels
    from conceptbag.corpora.document import one_line
    from conceptbag.corpora.vocabularies.formats import read_entries
    from conceptbag.corpora.vocabularies.lookup import Lookup

    lookup = Lookup(read_entries(source.vocabulary)) if source.vocabulary else None
    found = TypedLabels(set(classes), None, lookup).read([one_line(typed)], "--find")
    if len(found) != 1:
        raise ConfigError(f'--find is "{typed}". Give the name of one class, such as relevant.')
    return found[0]
