"""A study's candidates against their rivals, over all classes and for each, as means over folds."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from conceptbag.evaluate.errors.failed_classes import FailedClass, failed_classes
from conceptbag.evaluate.stats.gains import Gain, Verdict
from conceptbag.evaluate.stats.sampling import (
    OVER_ALL_CLASSES,
    Interval,
    Sampled,
    class_gains,
    document_ratios,
    f1_averages,
    intervals,
)
from conceptbag.evaluate.study.results import Candidate, Results, Row
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.learn.measures import Confusion

# With this share of the labels in classes that are not scored, the others tell too little.
_LONG_TAIL_SHARE = 0.1


class Standing(NamedTuple):
    """The best candidate and then any rival. The fields are named as those of an `Evaluation`."""

    measures: list[Row]  # their rows of the summary
    intervals: list[dict[str, Interval]]
    gains: dict[str, Gain]
    failed: list[FailedClass]
    compared: list[str]  # micro- and macro-F1 if a class is scored; with a long tail, more


class Comparisons:
    """Gives a difference one verdict, wherever the page shows it.

    Each table allows for its own number of tests, so their verdicts could differ. The first one
    asked for therefore holds, and those of the pairs that were named beforehand come before all.
    """

    def __init__(self, results: Results) -> None:
        self._results = results
        self._verdicts: dict[Hashable, Verdict] = {}
        overall, by_pair = results.named_pairs
        for row in chain(overall, *by_pair.values()):
            cells = (row[key] for key in ("difference", "low", "high", "p_corrected", "verdict"))
            self._settled(Gain(*cells), row["measure"], row["class"])

    def _settled(self, gain: Gain, measure: str, label: str = "") -> Gain:
        """A difference is known by its figures, as two thresholds can make the same decisions."""
        if gain.verdict == Verdict.UNTESTED:
            return gain
        key = (measure, label, round(abs(gain.value), 6), round(gain.high - gain.low, 6))
        return replace(gain, verdict=self._verdicts.setdefault(key, gain.verdict))

    def standing(self, rival: Candidate | None = None) -> Standing:
        """Against a given candidate, if the summary has it; by default, against the other side."""
        summary = self._results.summary
        rivals, tries = _other_side(summary)
        if rival:
            rivals = summary[(summary[CANDIDATE] == list(rival)).all(axis=1)]
            tries = len(summary) - 1
        rows = [*summary[:1].to_dict("records"), *rivals[:1].to_dict("records")]
        figures = own, *theirs = self._sampled(rows)
        gains = {
            name: self._settled(own[name].over(other[name], tries), name)
            for other in theirs
            for name in own
        }
        failed = self.failed(*map(Candidate.of, rows))
        return Standing(rows, list(map(intervals, figures)), gains, failed, list(own))

    def _sampled(self, rows: list[Row]) -> list[dict[str, Sampled]]:
        results, candidates = self._results, list(map(Candidate.of, rows))
        found: list[dict[str, Sampled]] = [{} for _ in rows]
        if results.classes:
            found = f1_averages(results.truth, results.decisions(candidates), results.drawing)
        if results.folds.has_many_classes or rows[0]["unscored_label_share"] >= _LONG_TAIL_SHARE:
            for own, each in zip(found, candidates, strict=True):
                ratios = document_ratios(results.held_out(each), each.threshold, results.drawing)
                own |= {name: ratios[name] for name in OVER_ALL_CLASSES}
        return found

    def failed(self, *candidates: Candidate) -> list[FailedClass]:
        """The classes that a candidate fails in, or loses to a second, in the first repeat."""
        classes, counts = list(self._results.folds.statuses), []
        for each in candidates:
            folds = self._results.first_repeat.held_out(each)
            own = (Confusion.of(f.truth.labels, f.decisions(each.threshold)) for f in folds)
            counts.append(Confusion(*np.sum([np.array(c)[:, : len(classes)] for c in own], axis=0)))
        return failed_classes(classes, *counts)

    def model_by_class(self) -> pd.DataFrame:
        """The model against each class's best bag of words; a bag of words, against the rest."""
        results = self._results
        model = [results.model] * len(results.classes)
        if not self._best_of_sides:
            return self._by_class([model], (1, 1))
        is_words = results.model.representation in results.word_representations
        own_side, other_side = self._tries(is_words)
        # The automatic model was named before any score was seen.
        tries = (1 if results.study.auto else own_side, other_side)
        return self._by_class([model, self._best_of_sides[not is_words]], tries)

    def over_words(self) -> list[Any]:
        """Each class's best other candidate against its best bag of words, the largest first."""
        if not self._best_of_sides:
            return []
        others, words = self._best_of_sides[False], self._best_of_sides[True]
        table = self._by_class([others, words], self._tries(False)).reset_index(names="label")
        table = table.join(pd.DataFrame(others))
        table["documents"] = table["label"].map(self._results.class_sizes)
        return list(table.sort_values("documents", ascending=False, kind="stable").itertuples())

    def _tries(self, is_words: bool) -> tuple[int, int]:
        """How many candidates one side has, and how many the other."""
        is_own = self._results.summary["is_words"] == is_words
        return int(is_own.sum()), int((~is_own).sum())

    @cached_property
    def _best_of_sides(self) -> dict[bool, list[Candidate]]:
        """Each class's best bag of words (True) and best other. Empty unless there are both."""
        best = self._results.class_scores.drop_duplicates(["is_words", "class"]).set_index("class")
        sides = {
            side: list(map(Candidate._make, rows.loc[self._results.classes, CANDIDATE].values))
            for side, rows in best.groupby("is_words")
        }
        return sides if len(sides) == 2 else {}

    def _by_class(self, sides: Sequence[list[Candidate]], tries: tuple[int, int]) -> pd.DataFrame:
        """`class_gains`, with the class as index. A side has a candidate for each scored class."""
        results = self._results
        if not results.classes:
            return pd.DataFrame(columns=["mean_f1", "f1_low", "f1_high"], dtype=float)
        systems = list(map(results.decisions_by_class, sides))
        table = class_gains(results.truth, systems, results.drawing, tries)
        table.index = results.classes
        if "gain" in table:
            table["gain"] = [self._settled(gain, "f1", at) for at, gain in table["gain"].items()]
        return table


def _other_side(summary: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The best candidate's rivals, and how many candidates it counts as picked from.

    Words stand against the rest; failing that, the other representations, or the other learners.
    """
    for side in ("is_words", "representation", "learner"):
        rivals = summary[summary[side] != summary[side].iloc[0]]
        if len(rivals):
            break
    # Only the two sides of words are set before the scores are seen.
    return rivals, len(summary) - (len(rivals) if side == "is_words" else 0)
