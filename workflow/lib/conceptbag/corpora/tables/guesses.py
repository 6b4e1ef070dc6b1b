"""`predict`'s output as a table of labels: a guess counts once a person changes or checks it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from conceptbag.corpora.labels.spellings import typed_key, visible
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.corpora.tables.annotations import MARKS
from conceptbag.corpora.tables.cells import CellError
from conceptbag.corpora.tables.table import cell_text, column_key
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written

# The columns by which `predict`'s output is known.
SIGNS = frozenset({"scores", "known terms", "unfamiliar", "predicted", "checked"})

# With TRUE and FALSE as spreadsheets write them in other languages.
_YES = """✓ ✔ ☑ ✅ 🗸 √ × ☒ 👍 v ok okay done checked correct ja oui si sí sì sim да wahr vrai
verdadero verdadeiro vero waar sant sand sann tosi prawda pravda истина"""
_NO = """- ? ☐ na n/a nan none null unchecked todo nein nee nej non não нет falsch faux falso onwaar
falskt falsk usann epätosi fałsz nepravda ложь"""
_IS_MARK = MARKS | dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_ANY_SEPARATOR = ";|,\n"
_EMOJI_STYLE = "\ufe0e\ufe0f"


def holds_guesses(columns: Sequence[str], labels: str) -> bool:
    """Whether a corpus's column of labels is `predict`'s, under that name or a new one.

    One sign is too few: true labels may well stand beside some other model's `predicted`.
    """
    keys, labels = set(map(column_key, columns)), column_key(labels)
    is_renamed = "labels" not in keys and "predicted" in keys and labels != "predicted"
    return (labels == "labels" or is_renamed) and (
        "known terms" in keys
        or {"predicted", "checked"} <= keys
        or ("unfamiliar" in keys and len(keys & SIGNS) > 1)
    )


class Guesses:
    """Tells which rows of one table a person has vouched for, and counts them."""

    def __init__(
        self,
        columns: Sequence[str],
        labels: int,
        source: str,
        separator: str | None,
        classes: Callable[[], set[str]] = set,
    ) -> None:
        """The corpus's `classes` are asked for only where a label is spelt another way."""
        at = {column_key(name): position for position, name in enumerate(columns)}
        self._labels, self._predicted, self._checked = (
            labels,
            *map(at.get, ("predicted", "checked")),
        )
        self._source, self._separator, self._classes = source, separator, classes
        self._counts: Counter[str] = Counter()
        if self._predicted is None and self._checked is None:
            raise self._refusal()

    def vouched(self, cells: Sequence[Any], labels: list[str] | None) -> list[str] | None:
        """The row's labels as they were read, or None if they are a mere guess."""
        cell = cell_text(cells[self._labels])
        is_changed = self._predicted is not None and self._differ(
            cell, cell_text(cells[self._predicted])
        )
        if is_changed and labels is not None:
            outcome = "changed"
        elif self._is_checked(cells) and (labels is not None or not cell.strip()):
            outcome, labels = "checked", labels or []
        else:
            outcome, labels = "emptied" if is_changed else "untouched", None
        self._counts[outcome] += 1
        return labels

    @property
    def taken(self) -> int:
        return self._counts["changed"] + self._counts["checked"]

    def remarks(self) -> list[str]:
        """Once all rows are read."""
        counts, left = self._counts, self._counts.total() - self.taken
        if self._predicted is None:
            if left and not self.taken:
                raise self._refusal()
            return [
                f"Rows of {self._source}: {self.taken:,} taken as checked, and {left:,} left. It "
                'has no column "predicted", so a mended row counts only if it is checked too.'
            ]
        emptied = (
            f"Rows of {self._source} left because their labels were emptied: "
            f"{counts['emptied']:,}. For a document in no class, write [] or check the row."
        )
        return [
            f"Rows of {self._source}: {self.taken:,} taken ({counts['changed']:,} mended and "
            f"{counts['checked']:,} checked), and {left:,} left.",
            *[emptied] * bool(counts["emptied"]),
        ]

    def _is_checked(self, cells: Sequence[Any]) -> bool:
        cell = "" if self._checked is None else cell_text(cells[self._checked])
        mark = as_written(visible(cell)).strip(_EMOJI_STYLE).casefold()
        if mark not in _IS_MARK:
            raise CellError(
                f'"{shortened(cell)}" in the column "checked". Write x if the labels are right, '
                "or leave the cell empty"
            )
        return _IS_MARK[mark]

    def _differ(self, cell: str, guess: str) -> bool:
        if cell == guess:
            return False
        stated = [*filter(None, [self._separator]), ";"]
        own, guessed = (set(_parts(each, stated)) for each in (cell, guess))
        if set(map(typed_key, own)) == set(map(typed_key, guessed)):
            return own != guessed and own | guessed <= self._classes()  # as 1.1 and 1.10 may be
        # Repeats count here, or "Leukemia, Myeloid" would be the same with "Leukemia" beside it.
        first, second = (
            sorted(map(typed_key, _parts(each, [*stated, *_ANY_SEPARATOR])))
            for each in (cell, guess)
        )
        return first != second

    def _refusal(self) -> InputError:
        return InputError(
            f'{self._source} seems to come from predict, but has no column "predicted", so mended '
            'labels cannot be told from guesses. Write x in a column "checked" for each row that a '
            "person has mended or checked."
        )


def _parts(cell: str, separators: Sequence[str]) -> list[str]:
    parts = re.split("|".join(map(re.escape, separators)), cell)
    return [as_written(part.strip()) for part in parts if part.strip()]
