"""One verdict for each difference on a study's page, wherever it is shown."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import chain

from conceptbag.evaluate.stats.gains import Gain, Verdict
from conceptbag.evaluate.study.results import Results


class Verdicts:
    """A difference has one interval, but each table allows for its own number of tests.

    So the first verdict on a difference holds, and those of the pairs named beforehand are first.
    A difference is known by its figures, since two thresholds' names can mean the same decisions.
    """

    def __init__(self, results: Results) -> None:
        self._settled: dict[Hashable, tuple[float, Verdict]] = {}
        overall, by_pair = results.comparisons if results.study.compare else ([], {})
        for row in chain(overall, *by_pair.values()):
            cells = (row[key] for key in ("difference", "low", "high", "p_corrected", "verdict"))
            label = row["class"] if row["measure"] == "f1" else ""
            self.settled(Gain(*cells), row["measure"], label)

    def settled(self, gain: Gain, measure: str, label: str = "") -> Gain:
        """`label` is the class, if the measure is of one."""
        if gain.verdict == Verdict.UNTESTED:
            return gain
        key = (measure, label, round(abs(gain.value), 6), round(gain.high - gain.low, 6))
        p, verdict = self._settled.setdefault(key, (gain.p, gain.verdict))
        return replace(gain, p=p, verdict=verdict)
