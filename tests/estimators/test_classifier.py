import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, issparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from conceptbag import AutoClassifier, BagOfConcepts, WordClusters
from conceptbag.arrays.labels import label_matrix
from conceptbag.arrays.threads import worker_threads
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.stacking.members import ENCODER, MEMBERS
from conceptbag.auto.stacking.training import fit_ensemble
from conceptbag.auto.training_set import TrainingSet
from conceptbag.corpora.ties import NO_TIES
from conceptbag.errors import ConceptbagError
from conceptbag.learn.measures import Confusion
from conceptbag.text.tokenizer import Tokenizer
from invented import WORDS, class_words, make_corpus

SIZES = {"a": 30, "b": 30, "c": 12}


def single(seed, sizes=SIZES, **options):
    texts, labels = make_corpus(sizes, seed, **options)
    return texts, np.ravel(labels)


def several(seed):
    texts, labels = make_corpus(SIZES, seed, second_labels=0.5)
    return texts, label_matrix(labels, list(SIZES)).astype(int)


@pytest.fixture(scope="module")
def fitted():
    return AutoClassifier().fit(*single(0))


def test_labels_in_labels_out(fitted):
    texts, y = single(1)
    assert fitted.score(texts, y) > 0.95
    assert fitted.predict_proba(texts).sum(axis=1) == pytest.approx(1)
    assert set(fitted.predict(["", "unheard of", "..."])) <= set(SIZES)
    assert fitted.predict([]).shape == (0,)
    assert (
        pickle.loads(pickle.dumps(fitted)).predict_proba(texts) == fitted.predict_proba(texts)
    ).all()


@pytest.mark.parametrize("container", [np.array, csr_array, pd.DataFrame])
def test_matrix_in_matrix_out_with_at_least_one_label(container):
    texts, y = several(0)
    model = AutoClassifier(members=["words"]).fit(
        pd.Series(texts, index=range(5, 77)), container(y)
    )
    texts, y = several(1)
    found = model.predict([*texts, ""])
    assert issparse(found) == (container is csr_array)
    assert f1_score(y, found[:-1], average="micro") > 0.9
    assert found.sum(axis=1).min() == 1


def test_no_label_is_given_when_training_documents_may_have_none():
    texts, y = several(0)
    model = AutoClassifier().fit(texts, y[:, 2:])
    assert model.predict([" ".join(class_words(0)), " ".join(class_words(2))]).tolist() == [
        [0],
        [1],
    ]


@pytest.mark.parametrize("member", [name for name in MEMBERS if name != ENCODER])
def test_each_member_learns_alone_and_has_not_seen_its_held_out_documents(member):
    assert AutoClassifier(members=[member]).fit(*single(0)).score(*single(1)) > 0.8
    texts, _ = single(0, {"a": 200})
    noise = np.eye(2, dtype=bool)[np.arange(200) % 2]
    marked = [f"{text} {WORDS[300 + row]}" for row, text in enumerate(texts)]
    with worker_threads(1) as workers:
        training = TrainingSet(
            texts=marked,
            labels=csr_array(noise),
            exclusive=True,
            weights=np.ones(200),
            ties=NO_TIES,
            unlabelled=Unlabelled(),
            tokenizer=Tokenizer.for_language("english"),
            encoding=None,
            workers=workers,
            seed=0,
        )
        scores = fit_ensemble(training, [], [member])[1].scores[0]
    assert abs(np.mean(scores.argmax(axis=1) == noise.argmax(axis=1)) - 0.5) < 0.12


def test_short_texts_are_read_with_their_punctuation_and_emoji():
    texts, endings = single(0, {"a": 60})[0], ["?", "!", " 😂"]
    marked = [text[:40] + endings[row % 3] for row, text in enumerate(texts)]
    model = AutoClassifier().fit(marked, np.arange(60) % 3)
    assert model.predict([f"Something new{ending}" for ending in endings]).tolist() == [0, 1, 2]
    long = AutoClassifier().fit([text * 3 for text in texts[:6]], np.arange(6) % 3)
    assert "typed" not in long.class_members()[0]


def test_probabilities_are_calibrated():
    sizes = dict.fromkeys("abc", 250)
    model = AutoClassifier().fit(*single(0, sizes, signal=0.04))
    texts, y = single(1, dict.fromkeys("abc", 500), signal=0.04)
    probabilities, truth = (
        model.predict_proba(texts).ravel(),
        (y[:, None] == model.classes_).ravel(),
    )
    for low, high in ((0, 0.15), (0.15, 0.6), (0.6, 1.01)):
        inside = (probabilities >= low) & (probabilities < high)
        assert inside.sum() > 300
        assert truth[inside].mean() == pytest.approx(probabilities[inside].mean(), abs=0.05)


def test_the_model_does_not_depend_on_threads_or_on_the_batch(fitted):
    texts, _ = single(1)
    expected = fitted.predict_proba(texts)
    assert (AutoClassifier(n_jobs=1).fit(*single(0)).predict_proba(texts) == expected).all()
    assert fitted.predict_proba(texts[7:8]) == pytest.approx(expected[7:8], abs=1e-9)


def test_it_explains_itself(fitted):
    telling = class_words(2)[:2]
    text = " ".join([*WORDS[:6], *telling]).title()
    assert {word for word, _ in fitted.explain(text, words=2)} == set(telling)
    assert not {word for word, _ in fitted.explain(text, label="a")} & set(telling)
    uses = fitted.class_members()
    assert list(uses) == list(SIZES)
    assert all(sum(weights.values()) == pytest.approx(1, abs=1e-4) for weights in uses.values())


@pytest.mark.parametrize(
    ("texts", "y"),
    [
        (["red apple", "blue sky"], [1, 0]),
        (["the", "the", "of", "of", ""], [True, True, False, False, False]),
        (["心筋症の研究", "心筋の病気", "株式市場の動向", "市場と株式"], ["医", "医", "経", "経"]),
    ],
)
def test_the_smallest_corpora(texts, y):
    assert AutoClassifier().fit(texts, y).predict(texts[:3]).tolist() == y[:3]


@pytest.mark.parametrize(
    ("texts", "y", "settings", "message"),
    [
        (["a", "b"], [1, 1], {}, "only one class"),
        (["a", "b"], [1], {}, "2 texts"),
        (["a", None], [0, 1], {}, "Text 1 is NoneType"),
        ("ab", [0, 1], {}, "list of strings"),
        (["a", "b"], ["x", ["x", "y"]], {}, "mixes lists with single labels"),
        (["a", "b"], [["x"], [1, None]], {}, "mixes types"),
        (["a", "b"], np.array([[0, 2], [1, 0]]), {}, "other values"),
        (["a", "b"], ["x", None], {}, "missing label"),
        (["", "?"], [0, 1], {}, "no words"),
        (["a", "b"], [0, 1], {"language": "elvish"}, "swedish"),
        (["a", "b"], [0, 1], {"members": ["magic"]}, "characters"),
    ],
)
def test_bad_input(texts, y, settings, message):
    with pytest.raises(ConceptbagError, match=message):
        AutoClassifier(**settings).fit(texts, y)


@pytest.mark.parametrize(
    ("steps", "grid"),
    [
        ([("first", AutoClassifier())], {"first__members": [["words"], ["bayes"]]}),
        (
            [("first", BagOfConcepts()), ("svm", LinearSVC())],
            {"first__context": ["dor", "tcor-sw"], "first__reduce": ["random", "none"]},
        ),
        (
            [("first", WordClusters()), ("svm", LinearSVC())],
            {"first__k": [4, 8], "first__weighting": ["counts", "tf-idf"]},
        ),
    ],
)
def test_clone_pipeline_and_grid_search(steps, grid):
    search = GridSearchCV(Pipeline(steps), grid, cv=2, error_score="raise").fit(*single(0))
    assert search.score(*single(1)) > 0.8
    fresh = clone(search.best_estimator_["first"])
    with pytest.raises(NotFittedError):
        (fresh.predict if len(steps) == 1 else fresh.transform)(["text"])


def test_a_transformer_refuses_bad_settings():
    with pytest.raises(ValueError, match="e is 3, but must be even"):
        BagOfConcepts(e=3).fit(["a"])
    with pytest.raises(ValueError, match="WordClusters.weighting is 'idf'"):
        WordClusters(weighting="idf").fit(["a"], [0])


@pytest.mark.parametrize("second_labels", [0, 0.5])
def test_beta_trades_precision_for_recall(second_labels):
    def corpus(seed):
        texts, labels = make_corpus(dict.fromkeys("abc", 100), seed, second_labels, signal=0.04)
        return texts, label_matrix(labels, "abc")

    texts, truth = corpus(1)
    models = (AutoClassifier(members=["words"], beta=beta).fit(*corpus(0)) for beta in (0.3, 1, 3))
    precise, even, thorough = (Confusion.of(truth, m.predict(texts) > 0).pooled() for m in models)
    assert precise.precision > even.precision + 0.03 and even.recall > precise.recall + 0.03
    if second_labels:
        assert even.precision > thorough.precision + 0.03 and thorough.recall > even.recall + 0.03
    else:  # the classes exclude each other, so each text still gets one
        assert thorough.tp + thorough.fp == len(texts)


def test_copies_with_another_ticket_number_do_not_make_the_model_sure():
    texts, _ = single(0, {"a": 60})
    y = np.random.default_rng(0).integers(2, size=60)
    copies = [f"#{1000 + row} {text}" for row, text in enumerate(texts * 4)]
    held_out = AutoClassifier(members=["words"]).fit(copies, np.tile(y, 4)).model_.held_out
    assert np.mean(held_out.scores.argmax(axis=1) == held_out.labels.argmax(axis=1)) < 0.7
