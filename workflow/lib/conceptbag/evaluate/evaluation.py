"""The one evaluation: of a study's model, of a saved model on a file, and of `train`'s estimate."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Integers
from conceptbag.evaluate.errors.confusions import confusion_table
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.errors.failed_classes import FailedClass, failed_classes
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Gain, Verdict
from conceptbag.evaluate.stats.hierarchy import Hierarchy, hierarchical_f1
from conceptbag.evaluate.stats.ranking_measures import RANKING_MEASURES, mean_measures
from conceptbag.evaluate.stats.sampling import (
    Interval,
    Sampled,
    class_gains,
    document_ratios,
    f1_averages,
    intervals,
)
from conceptbag.learn.measures import Confusion, decision_measures, score_measures
from conceptbag.learn.rules.label_bounds import label_bounds

_OF_DECISIONS = ("micro_f1", "macro_f1", "micro_precision", "micro_recall")
WITH_INTERVALS = (*_OF_DECISIONS, "accuracy", *RANKING_MEASURES)
LEAST_TO_BE_WEAK = 5  # documents of a class

_WEAKEST = 3


@dataclass(frozen=True)
class Evaluation:
    """How good a model's held-out predictions are, counted over all documents together.

    Micro-averages cover every class, and macro-averages those that the documents have. Each
    property is worked out when it is first asked for. Lists have the model first, then its rival.
    """

    results: Sequence[HeldOut]  # a rival's has the same documents and classes
    groups: Integers  # documents with one number are resampled together
    seed: int = 0
    beta: float = 1.0
    hierarchy: Hierarchy | None = None
    names: Mapping[str, str] = field(default_factory=dict)  # of the classes, from a vocabulary
    documents: NamedTexts = NamedTexts()  # those of the results, and then any that were not tested
    calibrated: bool = False  # the model's scores are probabilities
    # The classes that may have been merged or renamed, and the evaluation with them as one.
    unsettled: Collection[str] = ()
    if_joined: "Evaluation | None" = None

    def take(self, rows: Integers) -> Self:
        """The figures of some of the documents, without their texts."""
        return replace(
            self,
            results=[result.take(rows) for result in self.results],
            groups=self.groups[rows],
            documents=NamedTexts(),
            if_joined=self.if_joined and self.if_joined.take(rows),
        )

    @property
    def size(self) -> int:
        """How many documents were tested."""
        return len(self.groups)

    @cached_property
    def counts(self) -> list[Confusion]:
        """Each class's hits and errors."""
        return [Confusion.of(each.truth.labels, each.tuned_decisions) for each in self.results]

    @cached_property
    def examples(self) -> int:
        """How many groups of documents have a label."""
        return len(np.unique(self.groups[self.results[0].truth.labels.nonzero()[0]]))

    @cached_property
    def has_several_labels(self) -> bool:
        """Whether any document has more than one true label."""
        return bool(self.results[0].truth.labels.sum(axis=1).max() > 1)

    @cached_property
    def gives_one(self) -> bool:
        """Whether the model gives every text one label, and nearly every text has one."""
        first = self.results[0]
        gets_one = (first.tuned_decisions.sum(axis=1) == 1).all()
        return bool(gets_one) and label_bounds(first.truth.labels).gives_one

    @cached_property
    def measures(self) -> list[dict[str, float]]:
        """The figures of summary.csv, by their columns' names."""
        return list(map(self._measures, self.results, self.counts))

    def _measures(self, result: HeldOut, counts: Confusion) -> dict[str, float]:
        truth, every = result.truth, np.ones(len(result.truth.classes), bool)
        found = decision_measures(counts, every, self.beta)
        present = decision_measures(counts, truth.is_scored, self.beta)
        found |= {name: value for name, value in present.items() if name.startswith("macro")}
        found |= score_measures(truth.labels, result.scores, result.best[:, 0], every)
        found |= mean_measures(truth.labels, result.best)
        if self.hierarchy:
            given, lineages = result.tuned_decisions, self.hierarchy.lineages(truth.classes)
            found["hierarchical_f1"] = hierarchical_f1(truth.labels, given, lineages)
        # These tell a study's scored classes from its others, and here none is left out.
        for name in ("micro_f1_all_classes", "accuracy_all_classes", "unscored_label_share"):
            del found[name]
        return found

    @cached_property
    def intervals(self) -> list[dict[str, Interval]]:
        """Of the measures WITH_INTERVALS. Empty if too few texts were tested."""
        return list(map(intervals, self._sampled))

    @cached_property
    def gains(self) -> dict[str, Gain]:
        """The model's measures less its rival's. Empty if it has no rival."""
        if len(self.results) == 1:
            return {}
        gains, (own, theirs) = {}, self._sampled
        for name in WITH_INTERVALS:
            gains[name] = Gain.untested(self.measures[0][name] - self.measures[1][name])
            if own and own[name].is_testable and theirs[name].is_testable:
                gains[name] = own[name].over(theirs[name])
            if self.if_joined and gains[name].finding != self.if_joined.gains[name].finding:
                gains[name] = replace(gains[name], verdict=Verdict.UNSETTLED)
        return gains

    @cached_property
    def _sampled(self) -> list[dict[str, Sampled]]:
        if self.examples < LEAST_EXAMPLES:
            return [{} for _ in self.results]
        first, systems = self.results[0], [r.scored(r.tuned_decisions) for r in self.results]
        found = f1_averages(first.scored(first.truth.labels), systems, self._drawing)
        for result, own in zip(self.results, found, strict=True):
            own |= document_ratios([result], "tuned", self._drawing)
            own |= {"micro_f1": own.pop("micro_f1_all_classes"), "accuracy": own["p_at_1"]}
        return found

    @property
    def _drawing(self) -> Drawing:
        return Drawing(self.groups, np.zeros(self.size, int), self.seed, 0.0)

    @cached_property
    def class_counts(self) -> pd.DataFrame:
        """The model's counts and shares for each class that the documents have or a model gave.

        The index is the class's column, and the largest class is first.
        """
        counts, truth = self.counts[0], self.results[0].truth
        table = pd.DataFrame({"class": truth.classes}).assign(
            documents=counts.tp + counts.fn,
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
        """`class_counts` with each F1's interval, and the `gain` over any rival."""
        table, columns = self.class_counts, self.class_counts.index.to_numpy()
        systems = [each.tuned_decisions[:, columns] for each in self.results]
        gains = class_gains(self.results[0].truth.labels[:, columns], systems, self._drawing)
        table = table.join(gains.set_index(columns))
        for at in table.index[table["class"].isin(self.unsettled)] if "gain" in table else ():
            table.at[at, "gain"] = replace(table.at[at, "gain"], verdict=Verdict.UNSETTLED)
        return table

    @cached_property
    def failed(self) -> list[FailedClass]:
        """The classes that a good total hides. One that may only have another name is not lost."""
        return [
            each._replace(found_by_rival=None) if each.label in self.unsettled else each
            for each in failed_classes(self.results[0].truth.classes, *self.counts)
        ]

    @property
    def pairs_say_much(self) -> bool:
        """Where texts have many labels, a missed class and a wrong one often meet by chance."""
        return bool(self.results[0].truth.labels.sum() <= 3 * self.size)

    @cached_property
    def weakest(self) -> list[dict[str, Any]]:
        """The rows of `class_counts` with the lowest F1, and any class they are `taken_for`."""
        table = self.class_counts.query(f"documents >= {LEAST_TO_BE_WEAK} and f1 < 1")
        rows = table.sort_values("f1", kind="stable")[:_WEAKEST].to_dict("records")
        pairs = confusion_table(self.results[0]).drop_duplicates("true").query("documents > 1")
        taken_for = dict(zip(pairs["true"], pairs["predicted"], strict=True))
        if not self.pairs_say_much:
            taken_for = {}
        return [row | {"taken_for": taken_for.get(row["class"])} for row in rows]
