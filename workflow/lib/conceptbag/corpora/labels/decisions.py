"""The screening decisions that ASReview and Rayyan write into a reference's notes."""

import html
import re

from conceptbag.corpora.coders.votes import majority

DECISION = re.compile(r"ASReview\\?_(relevant|irrelevant|not\\?_seen)|RAYYAN-INCLUSION:([^|\n]*)")
# A column that is called so holds screening decisions, with -1 for a record that has none yet.
SCREENING_COLUMN = re.compile("includ|screen|asreview|^relevant$", re.IGNORECASE)

_RAYYAN_VOTE = re.compile(r"(?:=>|:)\W*(Included|Excluded|Maybe)")
_AROUND_A_NAME = " \"'`“”{},\\"
_MAYBE = "maybe"
_CLASSES = {"Included": "relevant", "Excluded": "irrelevant", "Maybe": _MAYBE}


def decisions_in(notes: str) -> list[tuple[str, str]]:
    """Each reviewer's decision. A maybe can cause a tie, but if it has the majority none counts."""
    votes: dict[tuple[str, str], None] = {}
    for own, rayyan in DECISION.findall(notes):
        if own and not own.startswith("not"):
            votes[f"ASReview {len(votes) + 1}" if votes else "ASReview", own] = None
        parts = _RAYYAN_VOTE.split(html.unescape(rayyan))
        for before, vote in zip(parts[::2], parts[1::2], strict=False):
            votes[before.strip(_AROUND_A_NAME), _CLASSES[vote]] = None
    return [] if _commonest(list(votes)) == _MAYBE else list(votes)


def decision_in(notes: str) -> str | None:
    """relevant or irrelevant. None if it is not screened, is a maybe, or is a tie."""
    return _commonest(decisions_in(notes))


def _commonest(votes: list[tuple[str, str]]) -> str | None:
    labels = majority([[vote] for _, vote in votes], by_class=False)[0] if votes else None
    return labels[0] if labels else None
