"""What to do next: the tables that say so, and the steps in the order of their use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import pandas as pd

from conceptbag.evaluate.errors.confusions import quoted_pairs
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.errors.suspects import conflict_sheet, suspect_sheet
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.gains import Verdict

_SHOWN_STEPS, _NAMED_CLASSES = 3, 3
_USEFUL_PRECISIONS, _LEAST_ACCEPTED = (0.8, 0.95), 0.1
_PRECISION_SLACK = 0.1  # how far below its target a precision's interval may reach
_LIFT = 3


class Overview(NamedTuple):
    """The model that the steps are about, and the totals that order them."""

    candidate: Sequence[str]  # representation, learner and threshold
    is_saved: bool
    calibrated: bool  # the scores are probabilities, and not margins
    documents: int  # that were tested
    labels: int  # that they have
    given: int  # labels that the model gave them
    suspects: int
    strong_suspects: int
    leading_measure: str


class Step(NamedTuple):
    kind: str
    worth: float  # a rough gain in micro-F1, which only orders the steps
    facts: dict[str, Any]


@dataclass(frozen=True)
class NextSteps:
    """docs/reference/result-files.md lists the tables' columns."""

    overview: Overview
    confusions: pd.DataFrame
    suspects: pd.DataFrame
    conflicts: pd.DataFrame
    coverage: pd.DataFrame | None = None
    curve: pd.DataFrame | None = None
    curve_classes: pd.DataFrame | None = None
    label_next: pd.DataFrame | None = None
    is_study: bool = False

    @classmethod
    def of(
        cls, evaluation: Evaluation, coverage: pd.DataFrame | None, judged: HeldOut | None = None
    ) -> Self:
        """`judged` takes the place of the tested predictions in the search for wrong labels."""
        result, documents, names = evaluation.results[0], evaluation.documents, evaluation.names
        cells = LabelCells(documents.separator, names)
        suspects = suspect_sheet(judged or result, documents, evaluation.calibrated, cells)
        overview = Overview(
            candidate=(result.representation, result.learner, "tuned"),
            is_saved=True,
            calibrated=evaluation.calibrated,
            documents=evaluation.size,
            labels=int(result.truth.labels.sum()),
            given=int(result.tuned_decisions.sum()),
            suspects=len(suspects),
            strong_suspects=int(suspects["strong"].sum()),
            leading_measure="micro_f1",
        )
        confusions = quoted_pairs(result, documents, names)
        return cls(overview, confusions, suspects, conflict_sheet(documents, cells), coverage)

    @cached_property
    def alike(self) -> pd.DataFrame:
        """The pairs that may be one class, each once."""
        rows = self.confusions[self.confusions["alike"]]
        pairs = pd.Series(map(frozenset, zip(rows["true"], rows["predicted"], strict=True)))
        return rows[~pairs.duplicated().to_numpy()]

    @cached_property
    def ranked(self) -> list[Step]:
        """The most useful first. Deciding at a precision improves nothing, so it is third."""
        mending = [*self._pair_steps(), *self._checking(), *self._labelling()]
        mending.sort(key=lambda step: -step.worth)
        place = min(_SHOWN_STEPS - 1, sum(step.kind != "draw_curve" for step in mending))
        return [*mending[:place], *self._automating(), *mending[place:]]

    def _worth(self, documents: int) -> float:
        """Of one more right label in place of a wrong one, in each of so many documents."""
        return 2 * documents / max(1, self.overview.labels + self.overview.given)

    def _pair_steps(self) -> Iterator[Step]:
        # With many labels a text, the mistakes of two common classes often just coincide.
        pairs = self.confusions
        distinct = pairs[~pairs["alike"] & (pairs["documents"] >= _LIFT * pairs["by_chance"])]
        # A merger removes every mistake of its pair. Sharper definitions hardly remove half.
        for kind, rows, mended in (("merge", self.alike, 1), ("tell_apart", distinct, 0.5)):
            both_ways = rows["documents"] + rows["reverse"]
            if len(rows) and (documents := int(both_ways.max())) > 1:
                row = rows.iloc[both_ways.argmax()]
                facts = {"first": row["true"], "second": row["predicted"], "documents": documents}
                facts |= {"pairs": len(rows)} if kind == "merge" else {}
                yield Step(kind, mended * self._worth(documents), facts)

    def _checking(self) -> Iterator[Step]:
        strong, conflicts = self.overview.strong_suspects, self.conflicts["group"].nunique()
        if strong or conflicts:
            facts = {"strong": strong, "suspects": self.overview.suspects, "conflicts": conflicts}
            yield Step("check_labels", self._worth(max(strong, conflicts)), facts)

    def _labelling(self) -> Iterator[Step]:
        listed = {"listed": 0 if self.label_next is None else len(self.label_next)}
        if self.curve is None or len(self.curve) == 1:
            if listed["listed"]:
                yield Step("label_next", 0.0, listed)
            if self.is_study and self.curve is None:
                yield Step("draw_curve", 0.0, {})
            return
        half = nearest_half(self.curve[:-1])
        if half["gain_low"] > 0:
            facts = {key: float(half[key]) for key in ("gain", "gain_low", "gain_high")}
            facts["documents_before"] = round(half["documents"])
            facts["documents"] = round(self.curve["documents"].iloc[-1])
            yield Step("label_more", facts["gain"], facts | listed | {"classes": self._gainers()})

    def _gainers(self) -> list[str]:
        if (table := self.curve_classes) is None:
            return []
        clear = table[(table["verdict"] == Verdict.CLEAR) & (table["gain"] > 0)]
        return clear["class"][:_NAMED_CLASSES].tolist()

    def _automating(self) -> Iterator[Step]:
        if (table := self.coverage) is None:
            return
        is_useful = table["precision"].between(*_USEFUL_PRECISIONS)
        has_held = table["realised_precision"] >= table["precision"]
        has_held &= table["realised_low"] >= table["precision"] - _PRECISION_SLACK
        rows = table[is_useful & has_held & (table["accepted"] >= _LEAST_ACCEPTED)]
        for row in rows[["precision", "accepted", "realised_precision"]][-1:].to_dict("records"):
            yield Step("automate", 0.0, row)


def nearest_half(points: pd.DataFrame) -> pd.Series:
    """The point from which the labels were most nearly doubled."""
    return points.iloc[(points["share"] - 0.5).abs().argmin()]
