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
    """Finds a class by its id, its name in any language, or its notation."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self.ids = {entry.id for entry in entries if not entry.is_deprecated}
        self.deprecated = {entry.id: entry for entry in entries if entry.is_deprecated}

    def find(self, label: str) -> set[str]:
        """The ids of the classes that a label may mean, which may be deprecated."""
        for class_id in (label, bare_id(label)):
            if self._has(class_id):
                return {class_id}
        if found := self._named(tidy(bare_id(label))):
            return found
        key = spelling_key(label)  # such as 1 for 1.0
        return {key} if self._has(key) else self._named(key)

    def in_use(self, label: str) -> list[str]:
        """For a deprecated id, the classes at the ends of its chains of replacements.

        There may be several, or none. Any other label stands for itself.
        """
        if label not in self.deprecated:
            return [label]
        seen, waiting = {label}, [label]
        while waiting:
            new = set(self.deprecated[waiting.pop()].replaced_by) - seen
            seen |= new
            waiting += filter(self.deprecated.__contains__, new)
        return sorted(seen & self.ids)

    def ids_for(self, label: str) -> list[str]:
        """The classes in use that a label comes to. One that means none, or several, stays."""
        found = self.find(label)
        return self.in_use(found.pop()) if len(found) == 1 else [label]

    def _has(self, class_id: str) -> bool:
        return class_id in self.ids or class_id in self.deprecated

    def _named(self, label: str) -> set[str]:
        """A class in use wins, then the same letter case, then a name over a notation."""
        ranked: dict[tuple[bool, ...], set[str]] = {}
        for text, entry in self._by_text.get(label.casefold(), ()):
            rank = (entry.is_deprecated, text != label, text in entry.notations)
            ranked.setdefault(rank, set()).add(entry.id)
        return ranked[min(ranked)] if ranked else set()

    @cached_property
    def _by_text(self) -> dict[str, list[tuple[str, Entry]]]:
        found: dict[str, list[tuple[str, Entry]]] = {}
        for entry in self._entries:
            for text in (*(name.text for name in entry.names), *entry.notations):
                found.setdefault(text.casefold(), []).append((text, entry))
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
