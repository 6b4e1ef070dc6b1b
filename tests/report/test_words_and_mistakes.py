import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.vocabularies.mesh import MeshTree, read_tree
from conceptbag.evaluate.errors.mistakes import surest_mistakes
from conceptbag.evaluate.errors.tree_distances import NO_PATH, TreeDistances
from conceptbag.evaluate.errors.tree_mistakes import tree_mistakes
from conceptbag.evaluate.study.model_folds import evaluate_study
from conceptbag.evaluate.study.telling_words import (
    cluster_mates,
    commonest_spellings,
    nearest_concepts,
    telling_words,
)
from conceptbag.io import layout
from conceptbag.represent.bag import Bag
from mesh_distance import tree_distance
from report.staged import documents, keywords, read_page, stage, text_of
from report.staged_steps import build_page

TREE = "Heart;C14\nValve;C14.1\nMuscle;C14.2\nDilated;C14.2.5\nLung;C08\nMouse;B01\n"


def test_telling_words_are_the_planted_ones(study):
    first, second, *rest = telling_words(study, ["hard for words"])["hard for words"]
    assert (first.term, second.term) == keywords(1)
    assert (first.inside, first.outside, second.outside) == (1, 0, 0)
    assert all(word.inside > word.outside for word in rest)


def test_telling_words_are_spelt_as_they_most_often_are(tmp_path, monkeypatch):
    records = list(documents({"a": 30, "b": 30}))
    for row, record in enumerate(records[30:]):
        record["text"] += " chronic Therapy" if row % 3 == 0 else " chronic therapies"
    settings = {"preprocessing": {"language": "english"}, "learners": ["stump"]}
    bag = {"kind": "bow", "word_ngrams": 2}
    results = stage(tmp_path, records, representations=[bag], thresholds="zero", **settings)
    build_page(results)
    words = read_page(results).get_element_by_id("class-2").find_class("words")[0]
    assert {"therapies", "chronic therapies"} <= set(map(text_of, words.iterfind("tbody/tr/th")))
    monkeypatch.setattr("conceptbag.evaluate.study.telling_words._TEXTS_SPELT", 5)
    assert commonest_spellings(results, ["therapi"]) == {"therapi": "therapies"}


def test_cluster_mates_share_the_cluster(study):
    key, mate = keywords(0)
    assert set(cluster_mates(study, [key, "unheard"])[key]) == {mate, "aaa"}


@pytest.mark.parametrize("context", ["dor", "tcor-doc"])
def test_nearest_concepts_have_the_highest_cosines(tmp_path, context):
    representations = [{"kind": "boc", "context": context}]
    results = stage(tmp_path, documents({"a": 30, "b": 30}), representations=representations)
    bag = Bag.load(results.path(layout.BAG, bag="bow"))
    counts = bag.counts.toarray()
    cosines = cosine_similarity(counts.T if context == "dor" else counts.T @ counts)
    own = cosines[bag.vocabulary.index("keyaaa")]
    found = [own[bag.vocabulary.index(t)] for t in nearest_concepts(results, ["keyaaa"])["keyaaa"]]
    assert found == pytest.approx(np.sort(own)[::-1][1:6], abs=1e-5)


def test_the_surest_mistakes_come_with_their_own_text(tmp_path):
    # The short text is dropped, so the corpus's rows are not the study's.
    records = [{"id": "short", "text": "hi", "labels": ["a"]}, *documents({"a": 60, "b": 60})]
    settings = {"representations": [{"kind": "bow"}], "thresholds": "zero"}
    results = stage(tmp_path, records, lambda *_: 0.5, **settings)
    ids, scores = np.array(results.folds.ids), {}
    for fold in range(3):
        stored = np.load(results.path(layout.TEST_SCORES, fold, representation="bow"))[
            "svm-linear/scores"
        ]
        scores |= zip(ids[results.folds.fold_of == fold], stored[:, 1], strict=True)
    ranked = sorted(scores, key=scores.get)
    accepted = [name for name in reversed(ranked) if name.startswith("d0") and scores[name] > 0]
    missed = [name for name in ranked if name.startswith("d1") and scores[name] <= 0]
    corpus = read_corpus(results.corpus_file("texts"))
    for found, expected in zip(
        surest_mistakes(evaluate_study(results), ["b"])["b"], (accepted, missed), strict=True
    ):
        assert [m.id for m in found] == expected[:3]
        assert all(m.text == corpus.full_texts()[corpus.ids.index(m.id)] for m in found)


def test_tree_distances_worked_on_paper(tmp_path):
    (tmp_path / "tree.bin").write_text(TREE)
    classes = ["Valve", "Muscle", "Dilated", "Lung", "Mouse"]
    labels = [["Muscle"], ["Valve", "Lung"], []]
    wrong = np.array([[0, 0, 1, 0, 1], [0, 1, 0, 0, 0], [1, 0, 0, 0, 0]], bool)
    found = tree_mistakes(read_tree(tmp_path / "tree.bin"), classes, labels, wrong)
    assert (found.counts.tolist(), found.unplaced, found.mean) == ([0, 1, 1, 0], 2, 1.5)
    # By chance the first document's mistake is 1, 2 or 3 steps away, and the second's 2 or 3.
    assert found.by_chance == pytest.approx([0, 1 / 3, 1 / 3 + 1 / 2, 1 / 3 + 1 / 2])


def test_the_sweep_finds_the_distances_of_the_pairs():
    rng, tree = np.random.default_rng(0), MeshTree({}, {})
    for heading in rng.integers(40, size=90):
        number = rng.choice(["B", "C"]) + ".".join(
            map(str, rng.integers(3, size=rng.integers(1, 6)))
        )
        tree.numbers.setdefault(f"h{heading}", []).append(number)
    classes = [f"h{heading}" for heading in range(20, 45)]
    labels = [[f"h{heading}" for heading in rng.integers(45, size=row % 4)] for row in range(30)]
    for own, found in zip(labels, TreeDistances.to(classes, tree).nearest(labels), strict=True):
        pairs = [{tree_distance(tree, label, name) for label in own} - {None} for name in classes]
        assert found.tolist() == [min(steps, default=NO_PATH) for steps in pairs]


@pytest.mark.parametrize(
    ("other", "said"),
    [("Muscle", "<b>2.0 steps</b>"), ("Unknown", "no wrong heading that the tree")],
)
def test_the_page_tells_how_far_mistakes_land(tmp_path, other, said):
    (tmp_path / "tree.bin").write_text(TREE)
    records = documents({"Valve": 30, other: 30})
    results = stage(
        tmp_path, records, lambda *_: 0.5, representations=[{"kind": "bow"}], learners=["stump"]
    )
    build_page(results, mesh_tree=tmp_path / "tree.bin")
    assert said in (results.folder / "report.html").read_text(encoding="utf-8")
