"""A corpus's `rename` and `exclude`, and its vocabulary's replacements."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache

from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.spellings import spelling_key
from conceptbag.corpora.raw.reader_input import ReaderInput, listing, shortened
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.errors import ConfigError
from conceptbag.settings.corpus import CorpusSettings

_FEW_NAMES = 2_000


class Renaming:
    """With a vocabulary, the settings and the labels may each give a class by its id or a name."""

    def __init__(self, settings: CorpusSettings, lookup: Lookup | None) -> None:
        self._settings, self._lookup = settings, lookup
        self._key = cache(self._class_key)
        self._new_names = {self._key(old): new for old, new in settings.rename.items()}
        self._new_keys = set(map(self._key, settings.rename.values()))
        self._excluded = set(map(self._key, settings.exclude))
        self._deprecated = lookup.deprecated.keys() - self._excluded if lookup else set()
        self._seen: set[str] = set()

    @property
    def gone(self) -> set[str]:
        """The ids of the classes that a model must not give."""
        return self._excluded | (self._new_names.keys() - self._new_keys)

    def renamed(self, documents: Iterable[Document], own: ReaderInput) -> Iterator[Document]:
        """Each label is renamed once, so two classes may swap their names."""
        for document in documents:
            if document.labels:
                labels = list(map(self._new_name, document.labels))
                own.count("Labels renamed", sum(map(str.__ne__, labels, document.labels)))
                document = document._replace(labels=labels)
            yield document

    def of_correction(self, label: str) -> str:
        """A person may write the old name or the new one."""
        if self._key(label) in self._new_keys:
            return self._id(label)
        return self._id(self._new_name(label))

    def in_use(self, labels: list[str], own: ReaderInput) -> list[str] | None:
        """One coder's labels, replaced and without the excluded. None if that leaves none."""
        replaced = self._replaced(labels, own)
        return replaced and self._kept(replaced, own)

    def with_replacements(
        self, documents: Iterable[Document], own: ReaderInput
    ) -> Iterator[Document]:
        """Give a deprecated class's documents to its replacements, as those are renamed.

        A document that is left with no label is unlabelled.
        """
        for document in documents:
            labels = document.labels and self._replaced(document.labels, own)
            yield document if labels is document.labels else document._replace(labels=labels)

    def without_excluded(
        self, documents: Iterable[Document], own: ReaderInput
    ) -> Iterator[Document]:
        """A document that is left with no label is unlabelled. The names are checked last."""
        for document in documents:
            labels = document.labels and self._kept(document.labels, own)
            yield document if labels is document.labels else document._replace(labels=labels)
        self._check_names(own)
        rename = self._settings.rename
        if twice := [
            old for old, new in rename.items() if old != new and self._key(old) in self._new_keys
        ]:
            own.remarks.append(
                f"Each label is renamed once, so these classes remain: {listing(twice, '; ')}. To "
                f"merge three, give two of them the same new name in {own.key('rename')}."
            )

    def _replaced(self, labels: list[str], own: ReaderInput) -> list[str] | None:
        lookup = self._lookup
        if not (lookup and (old := self._deprecated.intersection(labels))):
            return labels
        dropped = sum(not lookup.in_use(label) for label in old)
        own.count("Deprecated labels replaced", len(old) - dropped)
        own.count("Deprecated labels with no replacement, dropped", dropped)
        new = (self._id(self._new_name(each)) for label in old for each in lookup.in_use(label))
        return sorted({*labels} - old | {*new}) or None

    def _kept(self, labels: list[str], own: ReaderInput) -> list[str] | None:
        self._seen.update(labels)
        kept = [label for label in labels if self._key(label) not in self._excluded]
        if len(kept) == len(labels):
            return labels
        own.count("Labels excluded", len(labels) - len(kept))
        return kept or None

    def _new_name(self, label: str) -> str:
        self._seen.add(label)
        key = self._key(label)
        return label if key in self._excluded else self._new_names.get(key, label)

    def _id(self, label: str) -> str:
        found = self._lookup.find(label) if self._lookup else ()
        return min(found) if len(found) == 1 else label

    def _class_key(self, label: str) -> str:
        """A vocabulary may tell 250 from 250.0."""
        own = self._id(label)
        return own if self._lookup and own in self._lookup.ids else spelling_key(own)

    def _check_names(self, own: ReaderInput) -> None:
        known = set(map(self._key, self._seen)) | (self._lookup.ids if self._lookup else set())
        for key in ("rename", "exclude"):
            for name in getattr(self._settings, key):
                if self._key(name) in known:
                    continue
                message = (
                    f'{own.key(key)} has "{shortened(name)}", which is no class of '
                    f"{own.source}. The nearest are: {self._nearest(name, own)}."
                )
                if not own.may_lack_classes:
                    raise ConfigError(message)
                own.remarks.append(message)

    def _nearest(self, name: str, own: ReaderInput) -> str:
        entries = read_entries(own.vocabulary) if own.vocabulary else ()
        names = [*(each.text for entry in entries for each in entry.names), *sorted(self._seen)]
        folded = {each.casefold(): each for each in names}
        least = 0 if len(folded) < _FEW_NAMES else 0.6  # which spares most comparisons
        near = get_close_matches(name.casefold(), folded, 3, least)
        return listing(map(folded.__getitem__, near), "; ") or "none"
