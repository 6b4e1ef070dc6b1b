"""A corpus's documents with their corrections. A later file has the last word."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache

from conceptbag.corpora.corrections.decided import with_decisions
from conceptbag.corpora.corrections.matching import Matcher
from conceptbag.corpora.corrections.sheet import Correction, Sheet, read_sheet
from conceptbag.corpora.corrections.spellings import text_keys
from conceptbag.corpora.corrections.typed_labels import TypedLabels
from conceptbag.corpora.decisions.places import is_store
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.renaming import Renaming
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.errors import InputError


def corrected(
    read: Callable[[ReaderInput], Iterable[Document]],
    reader_input: ReaderInput,
    lookup: Lookup | None,
    renaming: Renaming,
) -> Iterator[Document]:
    """`read` is called more than once, so that the corpus need not be held in memory.

    The labelling page's decisions come first, so that a sheet can mend them too.
    """
    if stores := list(filter(is_store, reader_input.corrections)):
        read = with_decisions(read, reader_input, stores, renaming, lookup.ids if lookup else set())

    @cache
    def classes() -> set[str]:
        return {
            label for document in read(reader_input.unnoted()) for label in document.labels or ()
        }

    settings, first = reader_input.settings, reader_input.unnoted()
    sheets = [
        read_sheet(path, settings, classes, reader_input.vocabulary)
        for path in reader_input.corrections
        if not is_store(path)
    ]
    if not sheets:
        yield from read(reader_input)
        return
    matcher = Matcher(read(first), first, sheets)
    for sheet in sheets:
        classes_so_far = {*matcher.classes, *settings.rename, *settings.rename.values()}
        typed = TypedLabels(classes_so_far, settings.label_separator, lookup)
        reader_input.remarks += _apply(sheet, matcher, typed, renaming) + typed.remarks(sheet.name)
    for place, document in enumerate(read(reader_input)):
        yield matcher.documents.get(place, document)
    yield from (each for place, each in matcher.documents.items() if place >= matcher.size)


def _apply(sheet: Sheet, matcher: Matcher, typed: TypedLabels, renaming: Renaming) -> list[str]:
    """Change the matcher's documents, and say what was done."""
    # By a document's place, or by a new one's id and text.
    decided: dict[Hashable, tuple[Correction, list[str]]] = {}
    counts: Counter[str] = Counter()
    for row in sheet.corrections:
        if (places := matcher.places(row, sheet)) is None:
            counts["empty"] += 1
            continue
        labels = sorted(set(map(renaming.of_correction, typed.read(row.cells, row.where))))
        matcher.classes.update(labels)
        new = row.id, frozenset(text_keys(row.title, row.text))
        for key in places or (new,):
            earlier, others = decided.setdefault(key, (row, labels))
            if others != labels:
                raise InputError(
                    f"{earlier.where} and {row.where[0].lower()}{row.where[1:]} give one document "
                    "different labels. Remove one, or join the labels with ; in one cell."
                )
    for target, (row, labels) in decided.items():
        if isinstance(target, int):
            old = matcher.documents[target]
            is_same = old.labels is not None and set(old.labels) == set(labels)
            counts["same" if is_same else "changed"] += 1
            is_new = old.labels is None and matcher.has_splits and not old.split
            split = "train" if is_new else old.split
            reviewed = old.reviewed or old.is_unread
            new_document = old.corrected_to(labels)
            matcher.documents[target] = new_document._replace(split=split, reviewed=reviewed)
            continue
        counts["added"] += 1
        own_id = row.id if matcher.is_free(row.id) else f"{sheet.name}:{row.id or counts['added']}"
        counts["renamed"] += bool(row.id) and own_id != row.id
        split = "train" if matcher.has_splits else None
        matcher.add(Document(own_id, row.title, row.text, labels, split, row.group, row.date, True))
    return _remarks(sheet, counts)


def _remarks(sheet: Sheet, counts: Counter[str]) -> list[str]:
    remarks = [
        f"Corrections from {sheet.name}: {counts['changed']:,} changed, {counts['added']:,} added, "
        f"{counts['same']:,} the same."
    ]
    if counts["empty"]:
        remarks.append(f"Rows of {sheet.name} with no text, passed over: {counts['empty']:,}.")
    if counts["renamed"]:
        remarks.append(
            f"New texts whose id is a row number or is taken, added as {sheet.name}:ID: "
            f"{counts['renamed']:,}."
        )
    return [*sheet.remarks, *remarks]
