"""The score tables of a study. docs/reference/result-files.md lists their columns."""

from collections.abc import Mapping, Sequence

import pandas as pd

from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import CANDIDATE, StudyScores
from conceptbag.evaluate.study.writing import Writer
from conceptbag.io import layout
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.settings.study import AUTO
from conceptbag.text.tokens import read_description

UNFAIR = "unfair: tuned on the test set"


def thresholds_to_score(
    asked: Sequence[str], candidates: Sequence[Sequence[str]], one_label_each: bool
) -> list[str]:
    """With one label a document, `auto` at `tuned` gives its top class. So then do its rivals."""
    names = {representation for representation, _ in candidates}
    needs_top = one_label_each and "tuned" in asked and names > {AUTO}
    return list(dict.fromkeys([*asked, *["top"] * needs_top]))


def score_tables(results: Results) -> list[pd.DataFrame | Writer]:
    """The summary, and the scores of each class, of each fold, of the best, and by examples."""
    study, folds = results.study, results.folds
    gives_one = label_bounds(folds.label_matrix).gives_one
    scores = StudyScores(
        results.all_held_out(),
        folds.statuses,
        thresholds_to_score(study.thresholds, study.candidates, gives_one),
        study.evaluation.beta,
        Hierarchy.of(results.vocabulary),
    )
    scored = pd.concat(scores.by_class(only_scored=True))
    sizes = read_description(results.path(layout.TOKENS))["class_sizes"]
    return [
        summarise(scores.by_fold(), folds.leading_measure),
        scores.save_by_class,
        scores.by_fold(),
        class_table(
            scored, sizes, folds.statuses, results.vocabulary if results.has_names else None
        ),
        scores.by_examples(study.evaluation.repeats),
    ]


def summarise(fold_scores: pd.DataFrame, by: str = "micro_f1") -> pd.DataFrame:
    """Means and sample standard deviations over folds, with the best first."""
    grouped = fold_scores.drop(columns="fold").groupby(CANDIDATE, sort=False)
    summary = grouped.mean()
    for name, spread in grouped.std().drop(columns="features").items():
        summary.insert(summary.columns.get_loc(name) + 1, f"{name}_sd", spread)
    return summary.reset_index().sort_values(by, ascending=False, kind="stable")


def upper_bound_table(results: Results) -> pd.DataFrame:
    bounds = results.all_held_out(layout.UPPER_BOUND, results.study.upper_bound_candidates)
    summary = summarise(StudyScores(bounds, {}, ["zero"], results.study.evaluation.beta).by_fold())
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


def breakeven_table(results: Results) -> pd.DataFrame:
    """Each representation of a chosen size lies on the curve of its family."""
    families = {r.name: r.family for r in results.study.representations if r.family}
    summary = results.table(layout.SUMMARY)
    table = summary[summary["representation"].isin(families)]
    table = table.assign(family=table["representation"].map(families))
    columns = ["family", "learner", "threshold", "features", "representation"]
    measures = ["breakeven", "breakeven_sd", "breakeven_crossing", "accuracy"]
    return table[columns + measures].sort_values(columns)
