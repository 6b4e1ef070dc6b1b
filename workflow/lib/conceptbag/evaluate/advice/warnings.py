"""What a reader must know before trusting a study's figures, as sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from conceptbag.artifacts import load_record
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.represent.steps import with_their_needs
from conceptbag.represent.stored import WordTable
from conceptbag.settings.study import AUTO
from conceptbag.splitting.folds import Folds
from conceptbag.splitting.stratified import NEVER_HELD_OUT

_MOST_NAMED = 3
_ENOUGH_GROUPS = 30
_LEAST_GRID_VALUES = 3  # of two values, one is always at an edge
_MOST_CLASSES_NAMED = 30


def warnings_table(results: Results) -> pd.DataFrame:
    folds, summary = results.folds, results.table(layout.SUMMARY)
    found = {
        "unscored classes": _unscored_classes(folds, summary),
        "no skill": _no_skill(results, summary),
        "repeated test texts": repeated_test_texts(folds),
        "groups": group_warnings(folds),
        "unlike thresholds": unlike_thresholds(folds, summary, results.study.evaluation.beta),
        "edge of the grid": grid_edges(pd.read_parquet(results.path(layout.TUNING))),
        "terms without a vector": _missing_vectors(results),
    }
    rows = [(kind, message) for kind, messages in found.items() for message in messages]
    return pd.DataFrame(rows, columns=["kind", "message"])


def _unscored_classes(folds: Folds, summary: pd.DataFrame) -> Iterator[str]:
    sizes = Counter(name for names in folds.labels for name in names)
    unscored = set(sizes) - set(folds.scored_classes)
    if unscored:
        best, share = summary.iloc[0], sum(sizes[name] for name in unscored) / sizes.total()
        subject = f"{len(unscored):,} classes that are not scored hold"
        over_scored = "" if folds.has_many_classes else f" in place of {best['micro_f1']:.3f}"
        yield (
            f"The {'class that is not scored holds' if len(unscored) == 1 else subject} "
            f"{share:.1%} of the labels. Over all classes, the best candidate's micro-F1 is "
            f"{best['micro_f1_all_classes']:.3f}{over_scored}."
        )


def _withheld(results: Results, representation: str, learner: str) -> set[str]:
    """The classes that tuned thresholds give to no text, in one fold or more."""
    records = results.fitted(representation, learner, ["classes", "thresholds"])
    found: set[str] = set()
    for stored, trained in zip(records, results.reader.trained_classes, strict=True):
        found.update(compress(stored["classes"] or trained, np.isinf(stored["thresholds"])))
    return found


def _no_skill(results: Results, summary: pd.DataFrame) -> Iterator[str]:
    """The classes of the best candidate with tuned thresholds, and then any of the others."""
    tuned = summary[summary["threshold"].str.startswith("tuned")]
    candidates = list(dict.fromkeys(zip(tuned["representation"], tuned["learner"], strict=True)))
    withheld = {own: _withheld(results, *own) for own in candidates}
    named: set[str] = set()
    for group, most in ((candidates[:1], _MOST_CLASSES_NAMED), (candidates[1:], _MOST_NAMED)):
        lacking = [own for own in group if withheld[own] - named]
        if classes := set().union(*(withheld[own] for own in lacking)) - named:
            yield (
                f"The {'candidates' if lacking[1:] else 'candidate'} "
                f"{_listing(list(map('/'.join, lacking)))} could not learn "
                f"{_listing(sorted(classes), most, '; ')}. In one fold or more, the scores for "
                "such a class were no better than chance, so tuned thresholds gave it to no text."
            )
            named |= classes


def repeated_test_texts(folds: Folds) -> Iterator[str]:
    """Drawn folds keep such texts together, unless that would chain many groups."""
    repeats, tested = folds.seen_in_training(folds.copies)
    if repeats:
        yield (
            f"{repeats:,} of the {tested:,} test texts repeat a training text, as the models "
            "see it. They are scored, so the figures may be higher than on new texts."
        )
    if (related := folds.seen_in_training(folds.kin)[0] - repeats) > 0:
        yield (
            f"{related:,} of the {tested:,} test texts are related to a training text, as replies "
            "or near-copies are. The split is kept, so the figures may be higher than on new texts."
        )


def group_warnings(folds: Folds) -> Iterator[str]:
    if (groups := folds.ties.groups) is None:
        return
    known, tested = folds.seen_in_training(groups)
    if known:
        yield (
            f"{known:,} of the {tested:,} test texts are of a group that the training part has "
            "too. The given split is kept, so the figures may be higher than on new groups."
        )
    is_tested = folds.fold_of != NEVER_HELD_OUT
    if folds.ties.dates is not None:
        yield (
            "A later document is tested only if its group is new in its window, which holds for "
            f"{tested:,} of all {len(groups):,}. To test known groups too, leave out group."
        )
    if (count := len(np.unique(folds.units[is_tested]))) < _ENOUGH_GROUPS:
        yield (
            f"Only {count} groups are tested. Intervals resample groups, so they are rough, and "
            f"with under {LEAST_EXAMPLES} nothing is called more than noise."
        )


def unlike_thresholds(folds: Folds, summary: pd.DataFrame, beta: float) -> Iterator[str]:
    thresholds, names = set(summary["threshold"]), set(summary["representation"])
    counts = set(map(len, folds.labels))
    is_matched = "tuned-or-top" in thresholds or (counts == {1} and "top" in thresholds)
    if (
        names > {AUTO}
        and "tuned" in thresholds
        and 0 not in counts
        and beta >= 1
        and not is_matched
    ):
        yield (
            "With tuned thresholds the automatic model gives every text a label, while its rivals "
            "may give none. Add tuned-or-top to the study's thresholds to let them do the same."
        )


def grid_edges(tuning: pd.DataFrame) -> Iterator[str]:
    """Where more than half of a candidate's searches chose a parameter's first or last value."""
    for parameter in ("C", "gamma", "J"):
        tried = tuning.dropna(subset=parameter)
        values = tried.groupby(["learner", "representation", "fold", "class"], sort=False)[
            parameter
        ]
        searched = tried["chosen"] & (values.transform("nunique") >= _LEAST_GRID_VALUES)
        for edge, end, way in (("largest", "max", "larger"), ("smallest", "min", "smaller")):
            at_edge = np.isclose(tried[parameter], values.transform(end), rtol=1e-6, atol=0)
            chosen = tried.assign(at_edge=at_edge)[searched]
            shares = chosen.groupby(["learner", "representation"], sort=False)["at_edge"].mean()
            for learner, own in shares[shares > 0.5].groupby("learner", sort=False):
                listed = [f"{name} ({share:.0%})" for (_, name), share in own.items()]
                yield (
                    f"Most searches of {learner} end at the {edge} {parameter} for "
                    f"{_listing(listed)}. A list of {parameter} with {way} values may do better."
                )


def _missing_vectors(results: Results) -> Iterator[str]:
    needs = with_their_needs(results.study.swept)
    for name in (need.name for need in needs if isinstance(need, WordTable)):
        stored = load_record(results.path(layout.WORD_VECTORS, vectors=name), ["missing_note"])
        if stored["missing_note"]:
            yield stored["missing_note"]


def _listing(names: Sequence[str], most: int = _MOST_NAMED, separator: str = ", ") -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + more
