"""The comparisons that a study names beforehand, overall and for each class."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Matrix, batches
from conceptbag.evaluate.errors.sheets import with_names
from conceptbag.evaluate.stats.bootstrap import RESAMPLES, examples_by_class
from conceptbag.evaluate.stats.gains import control_family
from conceptbag.evaluate.stats.sampling import Sampled, class_f1, document_ratios, f1_averages
from conceptbag.evaluate.study.results import Candidate, Results, Row

_OF_MANY_CLASSES = ("micro_f1_all_classes", "ndcg_at_5")
_MOST_AT_ONCE = 20  # pairs, whose candidates' decisions are held together

_Pair = tuple[Candidate, Candidate]


def comparison_table(results: Results) -> pd.DataFrame:
    """The overall rows come first, with no class. Holm corrects them apart from the classes'."""
    pairs = [(Candidate(*first), Candidate(*second)) for first, second in results.study.pairs]
    overall: list[Row] = []
    by_class: list[Row] = []
    size = min(_MOST_AT_ONCE, next(batches(len(pairs), 8 * results.truth.nnz + RESAMPLES)).stop)
    for start in range(0, len(pairs), size):
        some = pairs[start : start + size]
        candidates = list(dict.fromkeys(chain(*some)))
        systems = dict(zip(candidates, results.decisions(candidates), strict=True))
        overall += _overall(results, some, systems)
        by_class += _by_class(results, some, systems)
    return with_names(pd.DataFrame([*_corrected(overall), *_corrected(by_class)]), results.names)


def _overall(
    results: Results, pairs: Sequence[_Pair], systems: Mapping[Candidate, Matrix]
) -> Iterator[Row]:
    if results.folds.has_many_classes:
        ratios = (
            document_ratios(results.held_out(c), c.threshold, results.drawing) for c in systems
        )
        figures = [{name: own[name] for name in _OF_MANY_CLASSES} for own in ratios]
    else:
        figures = f1_averages(results.truth, list(systems.values()), results.drawing)
    documents = len(np.unique(results.tested))
    for pair in pairs:
        for name in figures[0]:
            sampled = {each: own[name] for each, own in zip(systems, figures, strict=True)}
            yield _row(pair, {"class": "", "documents": documents, "measure": name}, sampled)


def _by_class(
    results: Results, pairs: Sequence[_Pair], systems: Mapping[Candidate, Matrix]
) -> list[Row]:
    """Pair after pair, with the largest class first."""
    sizes = examples_by_class(results.truth, results.tested).tolist()
    classes = class_f1(results.truth, list(systems.values()), results.drawing)
    rows: dict[_Pair, list[Row]] = {pair: [] for pair in pairs}
    for name, size, figures in zip(results.classes, sizes, classes, strict=True):
        sampled = dict(zip(systems, figures, strict=True))
        for pair, own in rows.items():
            own.append(_row(pair, {"class": name, "documents": size, "measure": "f1"}, sampled))
    return [row for own in rows.values() for row in sorted(own, key=lambda row: -row["documents"])]


def _row(pair: _Pair, about: Row, sampled: Mapping[Candidate, Sampled]) -> Row:
    first, second = (sampled[each] for each in pair)
    names = {"first": "/".join(pair[0]), "second": "/".join(pair[1])}
    values = {"first_value": first.value, "second_value": second.value}
    return names | about | values | {"gain": first.over(second)}


def _corrected(rows: list[Row]) -> Iterator[Row]:
    """With columns in place of each row's `gain`."""
    gains = [row.pop("gain") for row in rows]
    for row, gain, corrected in zip(rows, gains, control_family(gains), strict=True):
        row |= {"difference": gain.value, "low": gain.low, "high": gain.high, "p": gain.p}
        yield row | {"p_corrected": corrected.p, "verdict": str(corrected.verdict)}
