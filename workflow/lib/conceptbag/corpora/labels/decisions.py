"""The screening decisions that ASReview and Rayyan write into a reference's notes."""

import re

DECISION = re.compile(r"ASReview\\?_(relevant|irrelevant|not\\?_seen)|RAYYAN-INCLUSION:([^|\n]*)")
# A column that is called so holds screening decisions, with -1 for a record that has none yet.
SCREENING_COLUMN = re.compile("includ|screen|asreview|^relevant$", re.IGNORECASE)

_RAYYAN_VOTE = re.compile(r"(?:=>|=&gt;|:)\W*(?:quot;)?(Included|Excluded|Maybe)")
_CLASSES = {"Included": "relevant", "Excluded": "irrelevant"}


def decision_in(notes: str) -> str | None:
    """relevant or irrelevant. None if it is not screened, is a maybe, or its reviewers disagree."""
    votes: set[str] = set()
    for own, rayyan in DECISION.findall(notes):
        votes.update([own] if own else (_CLASSES.get(v, v) for v in _RAYYAN_VOTE.findall(rayyan)))
    votes = {vote for vote in votes if not vote.startswith("not")}
    return votes.pop() if len(votes) == 1 and "Maybe" not in votes else None
