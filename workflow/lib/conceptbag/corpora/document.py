"""The one form that every reader gives."""

from typing import NamedTuple

from conceptbag.corpora.coders.votes import Outcome, Votes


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
    votes: Votes | None = None  # if its labels are those of its coders' majority
    coder: str | None = None  # of a row that is yet to be settled with the others of its text

    def full_text(self) -> str:
        """The title as the first line, empty if there is none, and then the text."""
        return f"{self.title}\n{self.text}"

    @property
    def is_unread(self) -> bool:
        """Whether nobody has labelled it. A tie has no labels either, but its coders read it."""
        return self.labels is None and not self.votes

    def corrected_to(self, labels: list[str] | None) -> "Document":
        """A correction also settles any disagreement among its coders."""
        votes = self.votes and self.votes._replace(outcome=Outcome.CORRECTED)
        return self._replace(labels=labels, votes=self.votes if labels is None else votes)

    def with_labels_of(self, copy: "Document") -> "Document":
        """As well as its own."""
        if copy.labels is None:
            return self
        first = copy if self.labels is None else self
        return self._replace(labels=[*(self.labels or ()), *copy.labels], reviewed=first.reviewed)


def one_line(text: str) -> str:
    return " ".join(text.split())
