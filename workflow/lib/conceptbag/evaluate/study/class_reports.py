"""Each class's best candidate, comparison and telling words."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from conceptbag.evaluate.study.comparisons import ClassComparison, Row
from conceptbag.evaluate.study.heat_map import shown_classes
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.telling_words import TellingWord, telling_words
from conceptbag.io import layout

_FAMILIES_SHOWN = 8


@dataclass(frozen=True)
class ClassDetails:
    families: list[Row]  # the best candidate of each of the best families
    words: list[TellingWord]


@dataclass(frozen=True)
class ClassReport:
    number: int  # by size; links and figures use it in place of the label
    name: str  # the label, which with a vocabulary is an id
    documents: int
    status: str
    best: Row | None
    comparison: ClassComparison | None
    members: list[tuple[str, float]]  # of the automatic model, with their weights
    details: ClassDetails | None
    known_as: str = ""  # its name in the vocabulary, if that is another


def class_reports(
    results: Results, comparisons: Mapping[str, ClassComparison]
) -> list[ClassReport]:
    best = dict(zip(results.classes, results.best_by_class(results.class_scores), strict=True))
    details = _details(results, [name for name in shown_classes(results) if name in best])
    members = _members(results)
    return [
        ClassReport(
            number,
            name,
            size,
            results.folds.statuses[name],
            best.get(name),
            comparisons.get(name),
            members.get(name, []),
            details.get(name),
            "" if results.names.get(name, name) == name else results.names[name],
        )
        for number, (name, size) in enumerate(results.class_sizes.items(), 1)
    ]


def _details(results: Results, classes: list[str]) -> dict[str, ClassDetails]:
    words, scores = telling_words(results, classes), results.class_scores
    best = scores[scores["class"].isin(classes)].drop_duplicates(["class", "family"])
    families = defaultdict(list)
    for row in best.groupby("class").head(_FAMILIES_SHOWN).to_dict("records"):
        families[row["class"]].append(row)
    return {name: ClassDetails(families[name], words[name]) for name in classes}


def _members(results: Results) -> dict[str, list[tuple[str, float]]]:
    members = defaultdict(list)
    file = f"{layout.MODEL}/{layout.MODEL_MEMBERS}"
    if results.study.auto and results.path(file).exists():  # a model of many classes has none
        table = results.table(file).sort_values("weight", ascending=False, kind="stable")
        for name, member, weight in table.loc[
            table["weight"] > 0, ["class", "member", "weight"]
        ].values:
            members[name].append((member, weight))
    return members
