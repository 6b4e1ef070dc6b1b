"""The score tables of a study. docs/architecture.md lists their columns."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.study.scoring import CANDIDATE, StudyScores
from conceptbag.settings.study import AUTO

UNFAIR = "unfair: tuned on the test set"


def thresholds_to_score(
    asked: Sequence[str], candidates: Sequence[Sequence[str]], one_label_each: bool
) -> list[str]:
    """With one label a document, `auto` at `tuned` gives its top class. So then do its rivals."""
    names = {representation for representation, _ in candidates}
    needs_top = one_label_each and "tuned" in asked and names > {AUTO}
    return list(dict.fromkeys([*asked, *["top"] * needs_top]))


def score_tables(
    results: Iterable[HeldOut], statuses: Mapping[str, str], thresholds: Sequence[str], beta: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores of each class, and those of each fold over all classes."""
    scores = StudyScores(results, statuses, thresholds, beta)
    return pd.concat(scores.by_class(), ignore_index=True), scores.by_fold()


def summarise(fold_scores: pd.DataFrame, by: str = "micro_f1") -> pd.DataFrame:
    """Means and sample standard deviations over folds, with the best first."""
    grouped = fold_scores.drop(columns="fold").groupby(CANDIDATE, sort=False)
    summary = grouped.mean()
    for name, spread in grouped.std().drop(columns="features").items():
        summary.insert(summary.columns.get_loc(name) + 1, f"{name}_sd", spread)
    return summary.reset_index().sort_values(by, ascending=False, kind="stable")


def upper_bound_table(results: Iterable[HeldOut], beta: float) -> pd.DataFrame:
    summary = summarise(StudyScores(results, {}, ["zero"], beta).by_fold())
    summary.insert(0, "tuning", UNFAIR)
    return summary


def class_table(
    scores: pd.DataFrame,
    sizes: Mapping[str, int],
    statuses: Mapping[str, str],
    vocabulary: Vocabulary | None = None,
) -> pd.DataFrame:
    """Each class's size and its best candidate by mean F1, with the largest class first."""
    means = scores.dropna().groupby(["class", *CANDIDATE], sort=False)["f1"].agg(["mean", "std"])
    best = (
        means.reset_index()
        .sort_values("mean", ascending=False, kind="stable")
        .drop_duplicates("class")
    )
    classes = pd.DataFrame(
        [(name, sizes[name], status) for name, status in statuses.items()],
        columns=["class", "documents", "status"],
    )
    table = classes.merge(
        best.rename(columns={"mean": "f1", "std": "f1_sd"}), how="left", on="class"
    )
    if vocabulary:
        names = dict(zip(vocabulary.ids, vocabulary.names, strict=True))
        table.insert(1, "name", [names.get(name, "") for name in table["class"]])
    return table.sort_values("documents", ascending=False, kind="stable")


def breakeven_by_features(summary: pd.DataFrame, families: Mapping[str, str]) -> pd.DataFrame:
    """`families` names, for each representation of a chosen size, the curve that it lies on."""
    table = summary[summary["representation"].isin(families)]
    table = table.assign(family=table["representation"].map(families))
    columns = ["family", "learner", "threshold", "features", "representation"]
    measures = ["breakeven", "breakeven_sd", "breakeven_crossing", "accuracy"]
    return table[columns + measures].sort_values(columns)


_PREPROCESSING_STEPS = {
    "documents": "Labelled documents kept",
    "too_short": "Labelled documents left out for having too few words",
    "duplicates": "Documents that repeat another's terms",
    "unlabelled": "Unlabelled documents kept for pre-building",
    "unlabelled_dropped": "Unlabelled documents left out as too short or as copies",
    "occurrences": "Word occurrences before preprocessing",
    "occurrences_kept": "Term occurrences after preprocessing",
    "terms_after_stop_list": "Unique terms after stop word removal",
    "terms_after_stemming": "Unique terms after stemming",
    "terms_after_threshold": "Unique terms after the document frequency threshold",
}


def preprocessing_table(counts: Mapping[str, int]) -> pd.DataFrame:
    """The thesis's Table 6.1, and what became of the documents."""
    rows = [(key, step, counts[key]) for key, step in _PREPROCESSING_STEPS.items()]
    return pd.DataFrame(rows, columns=["key", "description", "count"])
