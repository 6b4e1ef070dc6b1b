"""One or two models on one test set: a study's measures, with intervals and paired differences."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from conceptbag.evaluate.bootstrap import (
    RESAMPLES,
    centred,
    examples_by_class,
    resample_f1,
    resample_ratios,
)
from conceptbag.evaluate.failed_classes import FailedClass, failed_classes
from conceptbag.evaluate.gains import (
    LEAST_EXAMPLES,
    Gain,
    Verdict,
    control_false_discoveries,
    interval,
)
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.hierarchy import Hierarchy, hierarchical_f1
from conceptbag.evaluate.ranking_measures import RANKING_MEASURES, mean_measures
from conceptbag.evaluate.sampling import document_terms
from conceptbag.matrices import Floats, Integers, batches
from conceptbag.measures import Confusion, decision_measures, score_measures

Interval = tuple[float, float]
_RATIOS = ("micro_f1", *RANKING_MEASURES, "micro_precision", "micro_recall")
WITH_INTERVALS = ("macro_f1", "accuracy", *_RATIOS)
_TAIL = 0.025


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
    tries: tuple[int, int] = (1, 1)  # the candidates that each side of a class was picked from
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
        """Whether every text has one label, and gets one from the model."""
        first = self.results[0]
        marked = (first.truth.labels, first.tuned_decisions)
        return all((marks.sum(axis=1) == 1).all() for marks in marked)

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
        return [
            {name: _interval(values, self.examples) for name, values in own.items()}
            for own in self._resampled
        ]

    @cached_property
    def gains(self) -> dict[str, Gain]:
        """The model less its rival. Empty if it has none."""
        if len(self.results) == 1:
            return {}
        gains, (own, theirs) = {}, self._resampled
        for name in WITH_INTERVALS:
            value = self.measures[0][name] - self.measures[1][name]
            gains[name] = Gain.untested(value)
            if name in own and name in theirs:
                gains[name] = Gain.judged(value, own[name] - theirs[name], 1, self.examples)
            if self.if_joined and gains[name].finding != self.if_joined.gains[name].finding:
                gains[name] = replace(gains[name], verdict=Verdict.UNSETTLED)
        return gains

    @cached_property
    def _resampled(self) -> list[dict[str, Floats]]:
        if self.examples < LEAST_EXAMPLES:
            return [{} for _ in self.results]
        first, found = self.results[0], []
        systems = [each.scored(each.tuned_decisions) for each in self.results]
        f1 = resample_f1(first.scored(first.truth.labels), systems, *self._drawing, by_class=False)
        for result, own, measures in zip(self.results, f1, self.measures, strict=True):
            parts, wholes = _ratio_terms(result)
            ratios = resample_ratios(parts, wholes, *self._drawing)
            values = dict(zip(_RATIOS, ratios, strict=True))
            values["accuracy"] = values["p_at_1"]
            values["macro_f1"] = centred(own.macro, measures["macro_f1"])
            # A model that gives no label has no precision to resample.
            found.append({name: v for name, v in values.items() if not np.isnan(v).all()})
        return found

    @property
    def _drawing(self) -> tuple[Integers, Integers, int]:
        return self.groups, np.zeros(len(self.groups), int), self.seed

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
        truth = self.results[0].truth
        examples = examples_by_class(truth.labels, self.groups)
        f1 = [np.where(truth.is_scored, counts.f(), np.nan) for counts in self.counts]
        differences, spans = f1[0] - f1[-1], np.full((len(examples), 2), np.nan)
        gains = {column: Gain.untested(differences[column]) for column in self.class_counts.index}
        tested = np.flatnonzero(examples >= LEAST_EXAMPLES)
        for batch in batches(len(tested), 4 * RESAMPLES):
            columns = tested[batch]
            systems = [each.tuned_decisions[:, columns] for each in self.results]
            drawn = resample_f1(truth.labels[:, columns], systems, *self._drawing)
            both = zip(columns, drawn[0].classes.T, drawn[-1].classes.T, strict=True)
            for column, own, theirs in both:
                spans[column] = _interval(own, examples[column])
                value = differences[column]
                tries = self.tries[int(value < 0)]
                gains[column] = Gain.judged(value, own - theirs, tries, examples[column])
        shown = self.class_counts.index
        table = self.class_counts.assign(f1_low=spans[shown, 0], f1_high=spans[shown, 1])
        if len(self.results) == 1:
            return table
        judged = control_false_discoveries(list(gains.values()))
        for place in np.flatnonzero(table["class"].isin(self.unsettled)):
            judged[place] = replace(judged[place], verdict=Verdict.UNSETTLED)
        return table.assign(against_f1=f1[1][shown], gain=judged)


def _ratio_terms(result: HeldOut) -> tuple[Floats, Floats]:
    """What each document adds above and below the line, in each of _RATIOS."""
    parts, wholes = document_terms(result, "tuned")
    sizes = (marks.sum(axis=1) for marks in (result.tuned_decisions, result.truth.labels))
    hits = parts[:, 0] / 2
    return np.column_stack([parts, hits, hits]), np.column_stack([wholes, *sizes])


def _interval(resampled: Floats, examples: int) -> Interval:
    """With no mistake, or no hit, all resamples agree. Clopper and Pearson's bound stands in."""
    low, high = interval(resampled)
    reach = _TAIL ** (1 / examples)
    return (reach if low == 1 else low), (1 - reach if high == 0 else high)
