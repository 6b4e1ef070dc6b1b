"""A corpus past the limit of dense classes, with a vocabulary: its refusals, tables and report."""

import json
from collections import Counter
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from lxml import html

from conceptbag.corpora.document import Document
from conceptbag.errors import ConceptbagError, LimitError
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.plan.class_counts import check_class_counts
from conceptbag.plan.inspection import describe_plan
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients
from conceptbag.plan.stages.recipes import RecipeOf
from invented import WORDS
from projects import Project, assert_refused, conceptbag
from report.conftest import MARKUP
from report.staged import table_rows, text_of

TOPICS, TESTED = 6, 60
NAMES = {f"t{topic}": f"Topic {WORDS[topic]}" for topic in range(TOPICS)}
NAMES |= {"t0": "=Ångström", "t1": MARKUP, "unused": "Nobody's subject"}
NAMES |= {f"r{rare}": f"Rare {rare}" for rare in range(MAX_DENSE_CLASSES)}


def many_classes(folder, **study):
    """Each document has a topic, which its words tell, and ten classes of its own."""
    project = Project(folder, preprocessing={"language": "none"}, **study)
    rng, rows = np.random.default_rng(0), range(MAX_DENSE_CLASSES // 10)
    project.texts = [" ".join([WORDS[r % TOPICS], *rng.choice(WORDS[:90], 9)]) for r in rows]
    project.labels = [[f"x:t{r % TOPICS}", *(f"x:r{10 * r + i}" for i in range(10))] for r in rows]
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for label, name in NAMES.items():
        parent = f"; skos:broader <x:t{int(label[1:]) // 10 % TOPICS}>" if label[0] == "r" else ""
        lines.append(f"<x:{label}> a skos:Concept; skos:prefLabel {json.dumps(name)} {parent} .")
    (folder / "names.ttl").write_text("\n".join(lines))
    project.write_corpus()
    project.config["corpora"]["c"]["vocabulary"] = "names.ttl"
    project.write_config()
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    study = {"learners": ["label-tree"], "auto": True, "evaluation": {"split": "given"}}
    project = many_classes(tmp_path_factory.mktemp("many"), **study)
    project.write_corpus(part=["train"] * (len(project.texts) - TESTED) + ["test"] * TESTED)
    project.config["corpora"]["c"]["split"] = "part"
    project.run()
    return project


def test_the_tables_agree_with_the_shortlists(project):
    summary, predictions = project.table("summary.csv"), project.table("predictions.parquet")
    assert summary["micro_f1_all_classes"].is_monotonic_decreasing
    assert set(summary["representation"]) == {"bow", "auto"}
    for row in summary.to_dict("records"):
        own = predictions[predictions["representation"] == row["representation"]]
        assert own["truth"].sum() == 11 * TESTED and len(own) <= 111 * TESTED
        given = own[own[f"predicted_{row['threshold']}"]]
        top = own.sort_values("score", ascending=False, kind="stable").groupby("id").head(5)
        true, lifted = with_parents(own[own["truth"]]), with_parents(given)
        assert [
            row["p_at_5"],
            row["micro_f1_all_classes"],
            row["hierarchical_f1"],
        ] == pytest.approx(
            [
                top["truth"].mean(),
                2 * given["truth"].sum() / (len(given) + own["truth"].sum()),
                2 * len(true & lifted) / (len(true) + len(lifted)),
            ]
        )
    assert summary["p_at_1"].min() > 0.5


def with_parents(rows):
    pairs = set(zip(rows["id"], rows["class"], strict=True))
    return pairs | {(d, f"x:t{int(c[3:]) // 10 % TOPICS}") for d, c in pairs if c[2] == "r"}


def test_names_stand_beside_ids_and_stay_text(project, monkeypatch):
    classes = project.table("classes.csv").set_index("class")["name"]
    assert classes[["x:t0", "x:t1", "x:r7"]].tolist() == ["'=Ångström", MARKUP, "Rare 7"]
    page = html.parse(project.results / "report.html").getroot()
    rows = table_rows(page, "class-table")
    assert len(rows) == 200 and {"=Ångström x:t0", f"{MARKUP} x:t1"} <= {row[0] for row in rows}
    assert "in micro-F1 over all classes" in text_of(page.get_element_by_id("answer"))
    assert table_rows(page, "band-table")[0][:3] == ["none", "600", "600"]
    monkeypatch.chdir(project.folder)
    lines = [" ".join(line.split()) for line in describe_plan(Plan(project.config))]
    assert len(lines) < 60 and "34 x:t0 (=Ångström)" in lines


def test_any_class_can_be_looked_up(project, visit):
    tab, seen = visit(project.results / "report.html"), {}
    for query in ["ANGSTROM", "x:r199", "nobody", "onerror", "rare", "no such"]:
        tab.locator("#lookup-box").fill(query)
        tab.evaluate("lookUp()")
        seen[query] = tab.locator("#lookup-table tbody tr").evaluate_all(
            "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
        )
    own = project.table("predictions.parquet").query("`class` == 'x:t0' and learner == 'auto'")
    given = Counter(own.loc[own["predicted_tuned"], "truth"])
    (topic,) = seen["ANGSTROM"]
    assert topic[:4] == ["=Ångström x:t0", "34", f"{given[True]} of 10", str(given[False])]
    assert topic[6] == f"{2 * given[True] / (10 + given.total()):.2f}"
    exact, *longer = seen["x:r199"]
    assert (exact[0], len(longer)) == ("Rare 199 x:r199 too few examples", 10)
    assert seen["nobody"][0][:4] == [
        "Nobody's subject x:unused only in the vocabulary",
        "0",
        "–",
        "0",
    ]
    assert (seen["onerror"][0][0], tab.title()) == (f"{MARKUP} x:t1", "s · conceptbag report")
    assert (len(seen["rare"]), seen["no such"]) == (50, [])


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"learners": ["label-tree", "stump"]}, r"for stump\. Set studies.s.learners to \[label-"),
        ({"representations": [{"kind": "ib", "k": 5}]}, "for ib-k5.*give label-tree bow or boc"),
    ],
)
def test_a_corpus_that_was_read_before_is_counted_from_the_results(
    project, monkeypatch, study, message
):
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr("conceptbag.plan.class_counts.read_documents", None)
    plan = Plan(project.config | {"studies": {"s": project.study | study}})
    with pytest.raises(LimitError, match=message):
        check_class_counts(plan, lambda rule, _: [] if rule == "read_corpus" else ["a key"])
    with pytest.raises(LimitError, match=message):
        list(describe_plan(plan))


def test_a_changed_vocabulary_is_read_again(tmp_path, monkeypatch):
    project = many_classes(tmp_path)
    monkeypatch.chdir(tmp_path)
    plan, job = Plan(project.config), SimpleNamespace(study="s", corpus="c")
    stages = [
        RecipeOf(plan, "read_corpus", (ingredients.corpus,)),
        RecipeOf(plan, "read_vocabulary", (ingredients.vocabulary,)),
    ]
    before = [stage(job) for stage in stages]
    (tmp_path / "names.ttl").write_text("")
    for stage, old in zip(stages, before, strict=True):
        assert stage(job).files != old.files and "rdflib" in old.libraries


def test_the_default_learner_is_refused_before_any_job(tmp_path):
    project = many_classes(tmp_path)
    done = conceptbag(tmp_path, "run", "study.yaml", check=False)
    assert_refused(done, r"too many for svm-linear\. Set studies.s.learners to \[label-tree\]")
    assert not project.results.parent.exists()


def test_classes_that_come_late_in_the_file_are_refused_before_any_fit(tmp_path):
    project = many_classes(tmp_path)
    project.texts[:0], project.labels[:0] = ["short"] * 6000, [["x:t0"]] * 6000
    project.write_corpus()
    del project.config["corpora"]["c"]["vocabulary"]
    done = project.build("fold-0/models/bow/svm-linear.npz", check=False)
    assert_refused(done, "too many for svm-linear")
    assert not list(project.results.glob("fold-*"))


@pytest.mark.parametrize(
    ("labels", "study", "message"),
    [
        (lambda row: f"INC{row}", {}, "like an id"),
        (lambda row: f"c{row // 2}", {}, "too many for svm-linear"),
        (lambda row: f"c{row % MAX_DENSE_CLASSES}", {}, None),
        (lambda row: f"c{row // 2}", {"representations": [], "auto": True}, None),
    ],
)
def test_planning_tells_many_classes_from_ids_and_from_few(
    tmp_path, monkeypatch, labels, study, message
):
    project, rows = Project(tmp_path, **study), range(2 * MAX_DENSE_CLASSES + 2)
    project.texts, project.labels = ["text"] * len(rows), [[labels(row)] for row in rows]
    project.write_corpus()
    monkeypatch.chdir(tmp_path)
    if message is None:
        check_class_counts(Plan(project.config), None)
    else:
        with pytest.raises(ConceptbagError, match=message):
            check_class_counts(Plan(project.config), None)


@pytest.mark.parametrize(("characters", "read"), [(10, 5_052), (9_999, 103)])
def test_planning_looks_at_a_fixed_amount_of_text(tmp_path, monkeypatch, characters, read):
    """With one class, it stops past 5,050 documents or 1,025,000 characters."""
    project, numbers = Project(tmp_path), count()
    project.write_corpus()
    documents = (Document(str(number), "", "x" * characters, ["a"]) for number in numbers)
    monkeypatch.setattr("conceptbag.plan.class_counts.read_documents", lambda _: documents)
    monkeypatch.chdir(tmp_path)
    check_class_counts(Plan(project.config), None)
    assert next(numbers) == read
