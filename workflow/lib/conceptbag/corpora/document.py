"""The one form that every reader gives."""

from typing import NamedTuple


class Document(NamedTuple):
    """`labels` is None when they are unknown, and empty for a document known to be in no class."""

    id: str
    title: str
    text: str
    labels: list[str] | None = None
    split: str | None = None
    group: str | None = None
    date: str | None = None
    reviewed: bool = False  # its first label came through review, so it is of no random sample

    def full_text(self) -> str:
        """The title as the first line, empty if there is none, and then the text."""
        return f"{self.title}\n{self.text}"

    def with_labels_of(self, copy: "Document") -> "Document":
        """As well as its own."""
        if copy.labels is None:
            return self
        first = copy if self.labels is None else self
        return self._replace(labels=[*(self.labels or ()), *copy.labels], reviewed=first.reviewed)


def one_line(text: str) -> str:
    return " ".join(text.split())
