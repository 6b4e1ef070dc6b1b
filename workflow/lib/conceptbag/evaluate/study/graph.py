"""The graph of the jobs that made a study's results, read from their recipes."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any, Literal, NamedTuple

from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.io.recipes import stored_recipe

# The documents that reach a stage: unparted, of a fold's training part, of its test part, or
# all labelled ones as one training part.
Holding = Literal["corpus", "training", "test", "all"]


class Stage(NamedTuple):
    """The jobs of one rule: those of the folds, or those that train on all documents."""

    rule: str
    of_all_documents: bool


@dataclass(frozen=True)
class StudyGraph:
    jobs: dict[Stage, int]  # each stage comes after those that it reads from
    reads: dict[Stage, set[Stage]]  # without those that it also reads from through another
    holds: dict[Stage, Holding]


def study_graph(results: Results) -> StudyGraph:
    """Empty for a folder that has lost its recipes."""
    made: dict[Stage, set[str]] = defaultdict(set)  # a file of each job
    reads: dict[Stage, set[Stage]] = defaultdict(set)
    recipes, stage_of = _recipes(results), {}
    for path, recipe in recipes.items():
        stage_of[path] = stage = Stage(recipe["rule"], f"/fold-{layout.ALL}/" in path)
        made[stage].add(path if "/fold-" in path or "/corpora/" in path else "")
    for path, recipe in recipes.items():
        inputs = (stage_of.get(_in_results(each)) for each in recipe["inputs"])
        reads[stage_of[path]] |= set(filter(None, inputs)) - {stage_of[path]}
    order = list(
        TopologicalSorter({own: sorted(reads[own]) for own in sorted(made)}).static_order()
    )
    earlier: dict[Stage, set[Stage]] = {}
    for stage in order:
        earlier[stage] = reads[stage].union(*(earlier[each] for each in reads[stage]))

    def is_reached(stage: Stage, part: str) -> bool:
        name = part.rpartition("/")[2]
        paths = (path for own in (stage, *earlier[stage]) for path in made[own])
        return any(path.endswith(f"/{name}") for path in paths)

    def holding(stage: Stage) -> Holding:
        if is_reached(stage, layout.TEST):
            return "test"
        if any(own.of_all_documents for own in (stage, *earlier[stage])):
            return "all"
        return "training" if is_reached(stage, layout.TRAINING) else "corpus"

    return StudyGraph(
        jobs={stage: len(made[stage]) for stage in order},
        reads={own: reads[own].difference(*(earlier[s] for s in reads[own])) for own in order},
        holds={stage: holding(stage) for stage in order},
    )


def _recipes(results: Results) -> dict[str, dict[str, Any]]:
    """Of the study's main results, and of all that those were made from."""
    study, found = results.study, {}
    last = {
        layout.SUMMARY: True,
        layout.CONFUSIONS: True,
        layout.LABEL_NEXT: True,
        layout.MODEL: study.auto,
        layout.CURVE: study.curve_shares,
        layout.UPPER_BOUNDS: study.upper_bound_candidates,
    }
    waiting = [layout.fill(own, study=results.folder.name) for own in last if last[own]]
    while waiting:
        path = _in_results(waiting.pop())
        if path not in found and (recipe := stored_recipe(results.path(layout.recipe_of(path)))):
            found[path] = recipe
            waiting += recipe["inputs"]
    return found


def _in_results(path: str) -> str:
    """Without the prefix that a host workflow may have given it."""
    return layout.split_prefix(path)[1]
