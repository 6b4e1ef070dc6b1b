"""What a run of labelling came to, for the user to be told at its end."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from conceptbag.models.precision.deciding import UNCHECKED, UNFAMILIAR, UNSURE
from conceptbag.models.precision.familiarity import USUAL_SHARE, Familiarity


@dataclass
class LabelCounts:
    texts: int = 0
    reasons: Counter[str | None] = field(default_factory=Counter)  # empty with no precision
    unfamiliar: int = 0
    unknown: int = 0  # texts with no known term

    def add(self, rows: list[dict[str, Any]]) -> None:
        self.texts += len(rows)
        self.reasons.update(row["reason"] for row in rows if "reason" in row)
        self.unfamiliar += sum(row["unfamiliar"] for row in rows)
        self.unknown += sum(not row["known_terms"] for row in rows)

    def notes(self, familiarity: Familiarity | None) -> list[str]:
        notes, share = [], self.unfamiliar / max(1, self.texts)
        if self.reasons:
            notes.append(
                f"Accepted: {self.reasons[None]:,} of {self.texts:,}. For review: "
                f"{self.reasons[UNSURE]:,} unsure and {self.reasons[UNFAMILIAR]:,} unfamiliar."
            )
        if unchecked := self.reasons[UNCHECKED]:
            notes.append(
                f"Also for review, since no labelled text has checked their class: {unchecked:,}."
            )
        if familiarity and familiarity.is_far_more(share, self.texts):
            advice = (
                "Some such texts are accepted too, so the precision may not hold. Check a sample."
                if self.reasons
                else "Their labels may be wrong whatever their scores. See the column unfamiliar."
            )
            notes.append(
                f"Warning: {share:.0%} of the texts are unfamiliar, unlike those that the "
                f"model was trained on, where {USUAL_SHARE:.0%} is usual. {advice}"
            )
        if self.unknown:
            notes.append(f"Texts with no known term, whose labels are a guess: {self.unknown:,}")
        return notes
