"""Tables that a person fills in, and gives back as corrections."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.io.recipes import note_content
from conceptbag.io.spreadsheets import write_csv

NO_LABEL = "[]"  # as corrections say it, since an empty cell is one that nobody filled in


@dataclass(frozen=True)
class LabelCells:
    """Writes a document's labels in one cell."""

    separator: str = ";"
    names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, separator: str | None, vocabulary: Vocabulary | None) -> Self:
        names = dict(zip(vocabulary.ids, vocabulary.names, strict=True)) if vocabulary else {}
        return cls(separator or cls.separator, names)

    def joined(self, labels: Sequence[str]) -> str:
        return self.separator.join(labels) or NO_LABEL

    def columns(self, key: str, labels: Iterable[Sequence[str]]) -> dict[str, list[str]]:
        """The column `key`, and with a vocabulary one of the names."""
        labels = list(labels)
        columns = {key: list(map(self.joined, labels))}
        if self.names:
            named = ((self.names.get(label, label) for label in own) for own in labels)
            columns[f"{key}_names"] = list(map("; ".join, named))
        return columns


def write_sheet(path: str, table: pd.DataFrame) -> None:
    """A study's, so that a later run can tell whether it has been edited."""
    write_csv(path, table)
    note_content(path)


def with_names(table: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """With the column `name` after `class`, if a vocabulary names the classes."""
    table = table.copy()
    if names:
        named = [names.get(label, "") for label in table["class"]]
        table.insert(table.columns.get_loc("class") + 1, "name", named)
    return table
