"""The screening decisions that ASReview, Rayyan and `label` write into a reference's notes."""

import html
import json
import re
from collections.abc import Iterable

from conceptbag.corpora.coders.votes import majority

OWN_DECISION = re.compile(r"conceptbag-labels: (\[[^\]]*\])")  # which overrules the others
_OTHERS = re.compile(r"ASReview\\?_(relevant|irrelevant|not\\?_seen)|RAYYAN-INCLUSION:([^|\n]*)")
DECISION = re.compile(f"{OWN_DECISION.pattern}|{_OTHERS.pattern}")
# A column that is called so holds screening decisions, with -1 for a record that has none yet.
SCREENING_COLUMN = re.compile("includ|screen|asreview|^relevant$", re.IGNORECASE)

_RAYYAN_VOTE = re.compile(r"(?:=>|:)\W*(Included|Excluded|Maybe)")
_AROUND_A_NAME = " \"'`“”{},\\"
_MAYBE = "maybe"
_CLASSES = {"Included": "relevant", "Excluded": "irrelevant", "Maybe": _MAYBE}
# Reference managers take a note for HTML, and a bracket would end the list.
_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&]"}


def own_decision(labels: Iterable[str]) -> str:
    names = (json.dumps(label).translate(_ESCAPES) for label in labels)
    return f"conceptbag-labels: [{', '.join(names)}]"


def decisions_in(notes: str) -> list[tuple[str, str]]:
    """Each reviewer's decision. A maybe can cause a tie, but if it has the majority none counts."""
    if OWN_DECISION.search(notes):
        return []
    votes: dict[tuple[str, str], None] = {}
    for own, rayyan in _OTHERS.findall(notes):
        if own and not own.startswith("not"):
            votes[f"ASReview {len(votes) + 1}" if votes else "ASReview", own] = None
        parts = _RAYYAN_VOTE.split(html.unescape(rayyan))
        for before, vote in zip(parts[::2], parts[1::2], strict=False):
            votes[before.strip(_AROUND_A_NAME), _CLASSES[vote]] = None
    return [] if _commonest(list(votes)) == _MAYBE else list(votes)


def decision_in(notes: str) -> str | None:
    """A cell of labels: relevant or irrelevant, or the list in JSON that `own_decision` wrote.

    None if the record is not screened, is a maybe, or is a tie.
    """
    if listed := OWN_DECISION.search(notes):
        return " ".join(html.unescape(listed[1]).split())
    return _commonest(decisions_in(notes))


def _commonest(votes: list[tuple[str, str]]) -> str | None:
    labels = majority([[vote] for _, vote in votes], by_class=False)[0] if votes else None
    return labels[0] if labels else None
