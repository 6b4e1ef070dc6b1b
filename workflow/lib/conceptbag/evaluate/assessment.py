"""One or two models on one test set: a study's measures, with intervals and paired differences."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Integers
from conceptbag.evaluate.errors.failed_classes import FailedClass, failed_classes
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Gain, Verdict, control_false_discoveries
from conceptbag.evaluate.stats.hierarchy import Hierarchy, hierarchical_f1
from conceptbag.evaluate.stats.ranking_measures import RANKING_MEASURES, mean_measures
from conceptbag.evaluate.stats.sampling import (
    Interval,
    Sampled,
    class_f1,
    document_ratios,
    f1_averages,
    intervals,
)
from conceptbag.learn.measures import Confusion, decision_measures, score_measures
from conceptbag.learn.rules.label_bounds import label_bounds

WITH_INTERVALS = (
    "macro_f1",
    "accuracy",
    "micro_f1",
    *RANKING_MEASURES,
    "micro_precision",
    "micro_recall",
)


@dataclass(frozen=True)
class Assessment:
    """`results` is a model's, and then perhaps its rival's, with the same classes and labels.

    Micro-averages cover every class, and macro-averages those that the documents have.
    """

    results: Sequence[HeldOut]
    groups: Integers  # texts with one number are resampled together
    seed: int = 0
    beta: float = 1.0
    hierarchy: Hierarchy | None = None
    # Where it is open whether some classes are one: those, and the same test with them as one.
    unsettled: Collection[str] = ()
    if_joined: "Assessment | None" = None

    def take(self, rows: Integers) -> "Assessment":
        """On some of the documents."""
        results = [result.take(rows) for result in self.results]
        if_joined = self.if_joined and self.if_joined.take(rows)
        return replace(self, results=results, groups=self.groups[rows], if_joined=if_joined)

    @cached_property
    def counts(self) -> list[Confusion]:
        return [Confusion.of(each.truth.labels, each.tuned_decisions) for each in self.results]

    @cached_property
    def failed(self) -> list[FailedClass]:
        """A class that may only have another name is not said to be lost."""
        return [
            each._replace(found_by_rival=None) if each.label in self.unsettled else each
            for each in failed_classes(self.results[0].truth.classes, *self.counts)
        ]

    @cached_property
    def examples(self) -> int:
        """How many different texts have a label."""
        return len(np.unique(self.groups[self.results[0].truth.labels.nonzero()[0]]))

    @cached_property
    def gives_one(self) -> bool:
        """Whether every text gets one label from the model, and has one but for a few strays."""
        first = self.results[0]
        gets_one = (first.tuned_decisions.sum(axis=1) == 1).all()
        return bool(gets_one) and label_bounds(first.truth.labels).gives_one

    @cached_property
    def measures(self) -> list[dict[str, float]]:
        return list(map(self._measures, self.results, self.counts))

    def _measures(self, result: HeldOut, counts: Confusion) -> dict[str, float]:
        truth, every = result.truth, np.ones(len(result.truth.classes), bool)
        found = decision_measures(counts, every, self.beta)
        present = decision_measures(counts, truth.is_scored, self.beta)
        found |= {name: value for name, value in present.items() if name.startswith("macro")}
        found |= score_measures(truth.labels, result.scores, result.best[:, 0], every)
        found |= mean_measures(truth.labels, result.best)
        if self.hierarchy:
            lineages = self.hierarchy.lineages(truth.classes)
            found["hierarchical_f1"] = hierarchical_f1(
                truth.labels, result.tuned_decisions, lineages
            )
        # These tell a study's scored classes from its others, and here none is left out.
        for name in ("micro_f1_all_classes", "accuracy_all_classes", "unscored_label_share"):
            del found[name]
        return found

    @cached_property
    def intervals(self) -> list[dict[str, Interval]]:
        """Empty if too few texts were tested."""
        return list(map(intervals, self._sampled))

    @cached_property
    def gains(self) -> dict[str, Gain]:
        """The model less its rival. Empty if it has none."""
        if len(self.results) == 1:
            return {}
        gains, (own, theirs) = {}, self._sampled
        for name in WITH_INTERVALS:
            value = self.measures[0][name] - self.measures[1][name]
            gains[name] = Gain.untested(value)
            if own and own[name].is_testable and theirs[name].is_testable:
                gains[name] = own[name].over(theirs[name])
            if self.if_joined and gains[name].finding != self.if_joined.gains[name].finding:
                gains[name] = replace(gains[name], verdict=Verdict.UNSETTLED)
        return gains

    @cached_property
    def _sampled(self) -> list[dict[str, Sampled]]:
        if self.examples < LEAST_EXAMPLES:
            return [{} for _ in self.results]
        first, found = self.results[0], []
        systems = [each.scored(each.tuned_decisions) for each in self.results]
        averages = f1_averages(first.scored(first.truth.labels), systems, self._drawing)
        for result, own in zip(self.results, averages, strict=True):
            own |= document_ratios([result], "tuned", self._drawing)
            own |= {"micro_f1": own.pop("micro_f1_all_classes"), "accuracy": own["p_at_1"]}
            found.append(own)
        return found

    @property
    def _drawing(self) -> Drawing:
        return Drawing(self.groups, np.zeros(len(self.groups), int), self.seed, 0.0)

    @cached_property
    def class_counts(self) -> pd.DataFrame:
        """The model's figures for each class that the documents have or a model gave.

        The index is the class's column, and the largest class is first.
        """
        counts, truth = self.counts[0], self.results[0].truth
        table = pd.DataFrame({"class": truth.classes, "documents": counts.tp + counts.fn})
        table = table.assign(
            tp=counts.tp,
            fp=counts.fp,
            fn=counts.fn,
            precision=np.where(counts.tp + counts.fp > 0, counts.precision, np.nan),
            recall=np.where(truth.is_scored, counts.recall, np.nan),
            f1=np.where(truth.is_scored, counts.f(), np.nan),
        )
        is_shown = truth.is_scored | (sum(each.fp for each in self.counts) > 0)
        return table[is_shown].sort_values("documents", ascending=False, kind="stable")

    @cached_property
    def classes(self) -> pd.DataFrame:
        """`class_counts` with each F1's interval, and with a rival `against_f1` and `gain`."""
        shown = self.class_counts.index.to_numpy()
        systems = [each.tuned_decisions[:, shown] for each in self.results]
        spans, against, gains = [], [], []
        for own, *theirs in class_f1(
            self.results[0].truth.labels[:, shown], systems, self._drawing
        ):
            spans.append(own.interval())
            against += [rival.value for rival in theirs]
            gains += [own.over(rival) for rival in theirs]
        low, high = np.reshape(spans, (-1, 2)).T
        table = self.class_counts.assign(f1_low=low, f1_high=high)
        if len(self.results) == 1:
            return table
        gains = control_false_discoveries(gains)
        for place in np.flatnonzero(table["class"].isin(self.unsettled)):
            gains[place] = replace(gains[place], verdict=Verdict.UNSETTLED)
        return table.assign(against_f1=against, gain=gains)
