"""disagreements.csv: the texts on which the coders disagree, as a file of corrections."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from conceptbag.corpora.coders.votes import Outcome, Votes
from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.errors.sheets import LabelCells

_COLUMNS = ["id", "outcome", "given", "votes", "text", "labels"]
_LISTED = [Outcome.TIE, Outcome.TIED_LABEL, Outcome.MAJORITY]


def disagreement_sheet(corpus: Corpus, cells: LabelCells) -> pd.DataFrame:
    """Ties first, and then the narrowest majorities. A text that was corrected is settled."""

    def named(labels: Sequence[str]) -> str:
        return cells.joined([cells.names.get(label, label) for label in labels])

    listed = [
        (row, own) for row, own in enumerate(corpus.votes or ()) if own and own.outcome in _LISTED
    ]
    listed.sort(key=lambda each: (_LISTED.index(Outcome(each[1].outcome)), _support(each[1])))
    rows = [
        (
            corpus.ids[row],
            str(outcome),
            "" if (given := corpus.labels[row]) is None else named(given),
            " | ".join(f"{coder}: {named(own)}" for coder, own in zip(coders, labels, strict=True)),
            f"{corpus.titles[row]}\n{corpus.texts[row]}".strip(),
            "",
        )
        for row, (coders, labels, outcome) in listed
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _support(votes: Votes) -> float:
    """The share of the coders who gave the commonest answer."""
    return max(Counter(map(tuple, votes.labels)).values()) / len(votes.labels)
