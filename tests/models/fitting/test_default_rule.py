"""Which labels the automatic model gives, when its training labels are untidy."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import dense
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.models.fitting.cross_fitting import fair_decisions
from conceptbag.report.words.model import estimate_lines
from invented import make_corpus

SIZES = dict.fromkeys("abcd", 60)
NEW, TRUE = make_corpus(SIZES, seed=1, signal=0.12)


def fit(texts, y, members=("words", "bayes"), **options):
    return AutoClassifier("none", list(members), n_jobs=1, **options).fit(texts, y)


def bounds_of(labels):
    rule = label_bounds(sparse_labels(labels, classes_of(labels)))
    return rule.at_least_one, rule.at_most_one


@pytest.mark.parametrize("stray", [["a", "b"], []])
def test_one_stray_row_changes_little(stray):
    texts, labels = make_corpus(SIZES, signal=0.12)
    clean, untidy = fit(texts, labels), fit(texts, [stray, *labels[1:]])
    first, second = ([each.labels for each in own.decide(NEW, 0.9)] for own in (clean, untidy))
    assert set(map(len, second)) == {1}
    assert np.mean(np.ravel(first) == np.ravel(second)) > 0.97
    assert "Of 100 texts" in "".join(estimate_lines(untidy.model_))


def test_rows_that_are_meant_are_no_strays():
    usual = [["a"], ["b"]] * 120
    assert bounds_of(usual + [["a", "b"]] * 4 + [[]] * 4) == (True, True)
    assert bounds_of(usual + [["a", "b"]] * 8 + [[]] * 8) == (False, False)
    assert bounds_of(usual + [["a", "urgent"]] * 3) == (True, False)
    assert bounds_of([["a"]] * 240 + [[]] * 3) == (False, True)
    assert bounds_of([["a"], ["b"], ["a", "b"]]) == (True, False)


def test_a_tag_that_the_texts_cannot_predict_is_named_and_never_given():
    texts, labels = make_corpus(SIZES)
    has_tag = np.random.default_rng(0).random(len(texts)) < 0.3
    model = fit(texts, [own + ["vip"] * int(tag) for own, tag in zip(labels, has_tag, strict=True)])
    assert classes_of(model.predict(NEW)) == list(SIZES)
    assert any(note.startswith("Never given") and note.endswith(": vip.") for note in model.notes_)
    for beta in (1, 5):
        assert set(fit(texts, has_tag, beta=beta).predict(NEW)) == {False}


@pytest.mark.parametrize("names", [("0", "1"), ("no", "Yes")])
def test_beta_favours_the_yes_and_never_gives_both(names):
    texts, labels = make_corpus(dict.fromkeys(names, 100), signal=0.035)
    # Some texts come again with the other label.
    texts, labels = texts + texts[::20], labels + labels[::-20]
    new, truth = make_corpus(dict.fromkeys(names, 200), seed=1, signal=0.035)
    is_yes, recalls = np.ravel(truth) == names[1], []
    for beta in (1, 5):
        given = fit(texts, labels, beta=beta).predict(new)
        assert set(map(len, given)) == {1}
        recalls.append(np.mean(np.ravel(given)[is_yes] == names[1]))
    assert recalls[0] < 0.85 < 0.95 < recalls[1]


def test_beta_favours_a_rare_class_among_several_that_exclude_each_other():
    texts, labels = make_corpus({"a": 150, "b": 150, "c": 20}, signal=0.045)
    rare = make_corpus({"a": 0, "b": 0, "c": 200}, seed=1, signal=0.045)[0]
    # One member leaves more texts in doubt, and only those can β move.
    models = (fit(texts, np.ravel(labels), beta=beta, members=["words"]) for beta in (1, 5))
    plain, eager = (model.predict(rare) for model in models)
    assert np.mean(eager == "c") > np.mean(plain == "c") + 0.1


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_classes_that_never_meet_are_not_given_together(form):
    moods, topics = ["angry", "calm"], ["card", "fee", "rare"]
    labels = [[moods[row % 2], topics[row % 3 % 2]] for row in range(120)] + [["rare"]]
    rule = label_bounds(sparse_labels(labels, moods + topics))
    scores = form([[0.6, 0.7, 0.9, 0.2, 0.1], [0.7, -1, -1, 0.3, 0.9]])
    assert dense(rule(scores)).astype(int).tolist() == [[0, 1, 1, 0, 1], [1, 0, 0, 1, 1]]


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_withheld_class_is_not_even_the_last_resort(form):
    rule = DecisionRule(np.array([np.inf, 0.5, 0.5]), at_least_one=True)
    assert dense(rule(form([[0.9, 0.1, 0.2]]))).tolist() == [[False, False, True]]


def test_no_text_is_judged_by_a_threshold_that_was_tuned_on_its_group():
    """A rule that lets pass just what it has not seen would decide otherwise if it had."""
    units = np.arange(40) // 2
    scores = np.eye(20)[units]

    def tune(seen, _):
        return DecisionRule(np.where(seen.any(axis=0), np.inf, 0.5))

    assert (fair_decisions(tune, scores, scores, units).toarray() == scores).all()
