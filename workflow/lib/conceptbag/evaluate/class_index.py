"""A row of figures for every class of the corpus and of its vocabulary, to look one up by."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from conceptbag.evaluate.class_reports import ClassReport
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.measures import Confusion

ONLY_IN_VOCABULARY = "only in the vocabulary"


def needs_index(results: Results) -> bool:
    """Whether a plain table of the corpus's classes would be too long, or leave some out."""
    return results.folds.has_many_classes or not results.names.keys() <= results.class_sizes.keys()


def class_index(results: Results, reports: Sequence[ClassReport]) -> pd.DataFrame:
    """The largest class first.

    `tp`, `fp` and `fn` are those of the study's best candidate, summed over folds, so a class that
    is not scored has them too.
    """
    unused = [label for label in results.names if label not in results.class_sizes]
    labels = [report.name for report in reports] + unused
    table = pd.DataFrame(
        {
            "id": labels,
            "name": [results.names.get(label, "") for label in labels],
            "documents": [report.documents for report in reports] + [0] * len(unused),
            "status": [report.status for report in reports] + [ONLY_IN_VOCABULARY] * len(unused),
        }
    )
    scored = {place: _figures(report) for place, report in enumerate(reports) if report.best}
    columns = ["candidate", "precision", "recall", "f1", "gain", "verdict"]
    table = table.join(pd.DataFrame(list(scored.values()), list(scored), columns))
    return table.join(_best_candidates_counts(results, pd.Index(labels)))


def _figures(report: ClassReport) -> tuple[object, ...]:
    best, gain = report.best or {}, report.comparison and report.comparison.gain
    compared = (gain.value, str(gain.verdict)) if gain else (np.nan, None)
    return (Candidate.of(best), best["precision"], best["recall"], best["f1"], *compared)


def _best_candidates_counts(results: Results, labels: pd.Index) -> pd.DataFrame:
    best = Candidate.of(results.summary.iloc[0])
    sums = np.zeros((len(labels), 3), int)
    for fold in results.held_out(best):
        counts = Confusion.of(fold.truth.labels, fold.decisions(best.threshold))
        places = labels.get_indexer(fold.truth.classes)
        sums[places[places >= 0]] += np.column_stack(counts[:3])[places >= 0]
    return pd.DataFrame(sums, columns=["tp", "fp", "fn"])
