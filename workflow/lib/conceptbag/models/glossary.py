"""What a model keeps of its vocabulary, beyond one name for each class.

That is the names in every language, the notations, and what replaces each deprecated class. Each
is a column of compressed JSON, which is unpacked on first use. So a model with half a million
classes in forty languages loads about as fast as with one.
"""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from conceptbag.artifacts import Artifact
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.language_codes import language_code
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ModelError

Packed = NDArray[np.uint8]


@dataclass(frozen=True)
class Glossary(Artifact):
    """The columns are those of `Vocabulary`, in the order of the model's classes."""

    size: int  # the number of classes
    language: str  # the tag of the model's own names; empty if the vocabulary states none
    packed_names: dict[str, Packed]  # by language tag
    packed_notations: Packed | None  # with tabs between those of one class
    packed_deprecated: Packed

    @classmethod
    def of(cls, classes: list[Any], vocabulary: Vocabulary | None) -> Self | None:
        """None if there is nothing to keep."""
        own = vocabulary
        if not (own and (own.translations or own.notations or own.deprecated)):
            return None
        row_of = {class_id: row for row, class_id in enumerate(own.ids)}
        rows = [row_of.get(str(label)) for label in classes]

        def column(values: list[str]) -> Packed:
            return _packed(["" if row is None else values[row] for row in rows])

        names = {tag: column(texts) for tag, texts in own.translations.items()}
        notations = column(list(map("\t".join, own.notations))) if own.notations else None
        return cls(len(classes), own.language, names, notations, _packed(own.deprecated))

    def names_in(self, language: str, usual: list[str]) -> list[str] | None:
        """A class with no name in the language has its `usual` one. None if no class has any."""
        tags = (tag for tag in self.packed_names if language_code(tag) == language_code(language))
        # The very same tag comes first: en-GB, and then en.
        ranked = tuple(sorted(tags, key=lambda tag: tag.lower() != language.lower()))
        if ranked and ranked not in self._names:
            columns = zip(*map(self._column, ranked), usual, strict=True)
            self._names[ranked] = [next(filter(None, own), "") for own in columns]
        return self._names.get(ranked)

    @cached_property
    def notations(self) -> list[str] | None:
        """Each class's first, which is empty if it has none. None if no class has any."""
        firsts = [own.partition("\t")[0] for own in self._all_notations()]
        return firsts if any(firsts) else None

    def lookup(self, classes: list[Any], own_names: list[str]) -> Lookup:
        """Finds the model's classes, and the deprecated ones, as their vocabulary would."""
        names = [own_names, *map(self._column, self.packed_names)]
        columns = zip(classes, self._all_notations(), *names, strict=True)
        entries = [
            Entry(
                str(label), [Name(text) for text in texts if text], notations=notations.split("\t")
            )
            for label, notations, *texts in columns
        ]
        for own in _unpacked(self.packed_deprecated):
            entries.append(Entry(**own | {"names": [*map(Name, own["names"])]}, is_deprecated=True))
            # The model may lack a replacement, which is a true label all the same.
            entries += [Entry(class_id, []) for class_id in own["replaced_by"]]
        return Lookup(entries)

    @cached_property
    def _names(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    def _column(self, tag: str) -> list[str]:
        return _unpacked(self.packed_names[tag], self.size)

    def _all_notations(self) -> list[str]:
        packed = self.packed_notations
        return [""] * self.size if packed is None else _unpacked(packed, self.size)


def _packed(values: list[Any]) -> Packed:
    return np.frombuffer(zlib.compress(json.dumps(values).encode()), np.uint8)


def _unpacked(packed: Packed, size: int | None = None) -> list[Any]:
    with suppress(ValueError, zlib.error):
        values = json.loads(zlib.decompress(packed.tobytes()))
        if size in (None, len(values)):
            return values
    raise ModelError("The model is damaged: its names do not fit its classes. Train it again.")
