"""From the labels that a corpus holds to a vocabulary's ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.spellings import spelling_key
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.vocabularies.entry import Entry, bare_id, tidy
from conceptbag.errors import InputError


class Lookup:
    """Finds a class by its id, its name in any language, or its descriptor UI."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self.ids = {entry.id for entry in entries}

    def find(self, label: str) -> set[str]:
        """The ids of the classes that a label may mean. Letter case counts only to choose."""
        for class_id in (label, bare_id(label)):
            if class_id in self.ids:
                return {class_id}
        name = tidy(bare_id(label))
        alike = self._by_name.get(name.casefold(), [])
        found = {each for text, each in alike if text == name} or {each for _, each in alike}
        return found or self.ids & {spelling_key(label)}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for entry in self._entries:
            for text in filter(None, (entry.descriptor_ui, *(name.text for name in entry.names))):
                found.setdefault(text.casefold(), []).append((text, entry.id))
        return found


def with_ids(
    documents: Iterable[Document], lookup: Lookup, reader_input: ReaderInput
) -> Iterator[Document]:
    """Replace each label by its class's id. One that means no class, or several, is kept."""
    lacking: Counter[str] = Counter()
    ambiguous: Counter[str] = Counter()
    has_match = False

    def id_of(label: str) -> str:
        nonlocal has_match
        found = lookup.find(label)
        has_match |= bool(found)
        if len(found) != 1:
            (ambiguous if found else lacking)[label] += 1
            return label
        (class_id,) = found
        if class_id != bare_id(label):
            reader_input.count("Labels replaced by their class's id in the vocabulary")
        return class_id

    for document in documents:
        labels = document.labels and list(map(id_of, dict.fromkeys(document.labels)))
        yield document._replace(labels=labels)
    if lacking and not has_match:
        raise InputError(
            f"The vocabulary has none of the {len(lacking):,} labels of {reader_input.source}: "
            f"{listing(lacking, '; ', most=3)}. Its ids are: {listing(sorted(lookup.ids), '; ', 3)}"
            f". Check {reader_input.key('vocabulary')} and the labels."
        )
    for what, uses in (("the vocabulary lacks", lacking), ("name several classes", ambiguous)):
        if uses:
            commonest = listing((label for label, _ in uses.most_common()), "; ", most=10)
            reader_input.remarks.append(
                f"Labels that {what}, kept as they are: {len(uses):,} (uses: {uses.total():,}). "
                f"They are: {commonest}."
            )
