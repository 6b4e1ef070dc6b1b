"""From what a person typed into a cell to a corpus's classes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from conceptbag.corpora.labels.spellings import look, typed_key
from conceptbag.corpora.raw.reader_input import listing, shortened
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written

_USUAL_SEPARATOR, _OTHER_SEPARATORS = ";", "|,\n"
_MOST_NAMED = 10


class TypedLabels:
    def __init__(self, classes: set[str], separator: str | None, lookup: Lookup | None) -> None:
        self._classes, self._lookup = classes, lookup
        self._separators = [*filter(None, [separator]), _USUAL_SEPARATOR]
        self._by_key = defaultdict(set)
        for name in classes:
            self._by_key[typed_key(name)].add(name)
        self._new: Counter[str] = Counter()
        self._first_spellings: dict[str, str] = {}  # of the new classes
        self._respelt: dict[str, str] = {}

    def read(self, cells: Iterable[str], where: str) -> list[str]:
        labels = set()
        for typed in (part for cell in cells for part in self._parts(cell)):
            found = self._find(typed) or {self._new_class(typed)}
            if len(found) > 1:
                raise InputError(
                    f'{where} has the label "{shortened(typed)}", which may mean any of: '
                    f"{listing(sorted(found), '; ')}. Write one of those."
                )
            (label,) = found
            labels.add(label)
            if not (self._lookup and self._lookup.find(typed)):
                if label not in self._classes:
                    self._new[label] += 1
                if label != typed:
                    self._respelt[typed] = label
        return sorted(labels)

    def _new_class(self, typed: str) -> str:
        return self._first_spellings.setdefault(look(typed).casefold(), typed)

    def _find(self, typed: str) -> set[str]:
        if typed in self._classes:
            return {typed}
        return (self._lookup and self._lookup.find(typed)) or self._by_key.get(
            typed_key(typed), set()
        )

    def _parts(self, cell: str) -> list[str]:
        """Any likely separator divides a cell into known classes; only the stated ones into new."""
        parts = [cell if cell in self._classes else as_written(cell)]
        if self._find(parts[0]):
            return parts
        for separator in (*self._separators, *_OTHER_SEPARATORS):
            if all(map(self._find, divided := _divided(parts, separator))):
                return divided or parts
        for separator in self._separators:
            parts = _divided(parts, separator)
        return parts

    def remarks(self, source: str) -> list[str]:
        remarks = []
        if self._respelt:
            pairs = (f"{typed} as {label}" for typed, label in self._respelt.items())
            remarks.append(f"Labels in {source} read as known classes: {listing(pairs, '; ')}.")
        if self._new and self._classes:
            named = "; ".join(map(self._describe, list(self._new)[:_MOST_NAMED]))
            more = f" and {len(self._new) - _MOST_NAMED:,} more" * (len(self._new) > _MOST_NAMED)
            remarks.append(
                f"Warning: {source} has new classes. Mend any that is mistyped: {named}{more}."
            )
        return remarks

    def _describe(self, label: str) -> str:
        near = get_close_matches(label, sorted(self._classes), 1, 0.75)
        hint = f'; did you mean "{shortened(near[0])}"?' if near else ""
        return f'"{shortened(label)}" (rows: {self._new[label]:,}{hint})'


def _divided(cells: list[str], separator: str) -> list[str]:
    return [part.strip() for cell in cells for part in cell.split(separator) if part.strip()]
