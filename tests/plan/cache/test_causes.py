"""A dry run names a changed key as the config has it."""

from pathlib import Path

import pytest

from conceptbag.errors import ConfigError
from conceptbag.io.recipes import write_recipes
from conceptbag.plan.cache.causes import causes_of_rerun
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients as uses
from conceptbag.plan.stages.recipes import RecipeOf
from conceptbag.plan.stages.tables import TABLES
from conceptbag.represent.concepts import ConceptStep
from projects import Wildcards

RESULT = "results/s/some.npz"
JOB = Wildcards(study="s", learner="svm-linear", concepts="pretrained-x", vectors="vectors-x")
SCORES = uses.table(TABLES["score_study"])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("t.csv", "a.vec", "b.vec"):
        Path(name).write_text("word 1 2\nother 3 4\n")


def plan_of(separator=None, **study):
    corpus = {"path": "t.csv", "label_separator": separator}
    return Plan({"corpora": {"c": corpus}, "studies": {"s": {"corpus": "c"} | study}})


def causes(ingredients, before, now):
    old, new = (RecipeOf(plan_of(**own), "check_study", ingredients)(JOB) for own in (before, now))
    write_recipes([RESULT], old.as_json(), "rule", [])
    assert causes_of_rerun(RESULT, old, JOB | {"corpus": "c"}) == []
    return causes_of_rerun(RESULT, new, JOB | {"corpus": "c"})


@pytest.mark.parametrize("ingredient", [uses.learner, SCORES, uses.described_candidate])
def test_a_learners_key(ingredient):
    before, now = ({"learners": [{"kind": "svm-linear", "C": [C]}]} for C in (1, 2))
    assert causes((ingredient,), before, now) == [
        "the key studies.s.learners[svm-linear].C was [1.0] and is now [2.0]"
    ]


def test_a_key_that_a_step_holds_inside_another():
    before, now = (
        {"representations": [{"kind": "boc", "context": "pretrained", "model": own, "alias": "x"}]}
        for own in ("a.vec", "b.vec")
    )
    assert causes((uses.step_of(ConceptStep),), before, now) == [
        "the key studies.s.representations[pretrained-x].model was a.vec and is now b.vec"
    ]


def test_another_file_of_vectors():
    before, now = (
        {"representations": [{"kind": "vectors", "path": own, "alias": "x"}]}
        for own in ("a.vec", "b.vec")
    )
    assert causes((uses.own_vectors,), before, now) == [
        "the key studies.s.representations[vectors-x].path was a.vec and is now b.vec",
        "the file a.vec is no longer read",
        "the file b.vec is new",
    ]


@pytest.mark.parametrize(
    ("ingredients", "before", "now", "cause"),
    [
        (
            (SCORES,),
            {"learners": ["stump"]},
            {"learners": ["stump", "adaboost"]},
            "it now uses studies.s.learners[adaboost]",
        ),
        (
            (SCORES,),
            {"learners": ["adaboost", "stump"]},
            {"learners": ["stump", "adaboost"]},
            "the key studies.s.learners has changed",
        ),
        (
            (uses.results, uses.page),
            {"separator": ";"},
            {"separator": "|"},
            "the key corpora.c.label_separator was ; and is now |",
        ),
        ((uses.results, uses.page), {}, {"seed": 0}, "the config has changed"),
        (
            (uses.auto,),
            {"auto": True},
            {"auto": {"encoder": "some/one"}},
            "the key studies.s.auto.encoder was null and is now some/one",
        ),
    ],
)
def test_other_keys(ingredients, before, now, cause):
    assert causes(ingredients, before, now) == [cause]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("compare_pairs", "has no results/s/comparisons.csv, which needs the key compare"),
        ("list_clusters", "has no results/s/clusters/bow.csv, which needs .* kind: ib"),
    ],
)
def test_a_table_that_the_study_lacks_is_refused(rule, message):
    plan = plan_of(representations=[{"kind": "bow"}, {"kind": "ib", "k": 2}])
    job = Wildcards(study="s", **{"representation": "bow"} if rule == "list_clusters" else {})
    with pytest.raises(ConfigError, match=message):
        uses.table(TABLES[rule])(plan, job)
