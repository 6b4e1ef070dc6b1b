"""Alike classes, coverage, the curve's shares and the order of labelling, on planted scores."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from conceptbag.arrays.labels import classes_of, label_matrix
from conceptbag.evaluate.advice.coverage import Trial, coverage_table
from conceptbag.evaluate.advice.next_steps import NextSteps
from conceptbag.evaluate.errors.confusions import pair_table
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut, Truth
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.precision.answers import Answers
from conceptbag.models.precision.cuts import MarkedAnswers
from conceptbag.represent.kinds.words import Words
from conceptbag.settings import study
from conceptbag.settings.learner import Learner
from conceptbag.splitting.shares import share_of
from parts import fitted_on


def top(classes):
    return DecisionRule.named("top", np.zeros(classes))


def held_out(labels, scores, rule=None):
    classes = list("abcdef")[: scores.shape[1]]
    truth = Truth.of(classes, csr_array(labels, dtype=bool), np.ones(len(classes), int))
    return HeldOut("", "", 0, truth, scores, csr_array((rule or top(len(classes)))(scores)), 0)


def steps_of(result, coverage=None):
    names = [f"text {row}" for row in range(result.scores.shape[0])]
    documents = NamedTexts(names, names, [[]] * len(names))
    return NextSteps.of(Evaluation([result], np.arange(len(names)), documents=documents), coverage)


@pytest.fixture
def six_classes():
    """a and b are one class. The small d is taken for c, although its scores tell them apart."""
    classes = np.repeat(range(6), [60, 60, 60, 20, 60, 60])
    means = 8 * np.eye(6)
    means[0, 1] = means[1, 0] = 8
    means[3] = [0, 0, 8, 6, 0, 0]
    scores = means[classes] + np.random.default_rng(0).standard_normal((len(classes), 6))
    return classes, held_out(np.eye(6)[classes], scores)


def test_classes_are_alike_if_their_scores_cannot_tell_them_apart(six_classes):
    classes, result = six_classes
    pairs = pair_table(result).set_index(["true", "predicted"])
    assert set(pairs.index[pairs["alike"]]) == {("a", "b"), ("b", "a")}
    leads = (result.scores[:, 0] - result.scores[:, 1])[:120]
    assert pairs["separation"]["a", "b"] == pytest.approx(roc_auc_score(classes[:120] == 0, leads))
    assert pairs["reverse"]["a", "b"] == pairs["documents"]["b", "a"]
    assert pairs["share"]["d", "c"] == pairs["documents"]["d", "c"] / 20 > 0.8


def test_a_model_that_has_learnt_nothing_calls_no_pair_alike(six_classes):
    labels = six_classes[1].truth.labels
    pairs = pair_table(held_out(labels, np.random.default_rng(0).random(labels.shape)))
    assert pairs["separation"].notna().any() and not pairs["alike"].any()


def test_the_steps_go_by_what_they_may_mend(six_classes):
    coverage = pd.DataFrame(
        {"precision": [0.8, 0.9, 0.95], "accepted": 0.5, "realised_precision": [0.9, 0.92, 0.94]}
    )
    coverage["realised_low"] = 0.85
    curve = pd.DataFrame({"share": [0.5, 1], "documents": [160, 320], "gain": [0.5, np.nan]})
    curve = curve.assign(gain_low=0.4, gain_high=0.6)
    steps = replace(steps_of(six_classes[1], coverage), curve=curve)
    assert [step.kind for step in steps.ranked[:3]] == ["label_more", "merge", "automate"]
    given = six_classes[1].scores.argmax(axis=1)
    assert steps.ranked[1].facts["documents"] == (given != six_classes[0])[:120].sum()
    assert steps.ranked[2].facts["precision"] == 0.9
    unsure = {"curve": curve.assign(gain_low=-0.1), "coverage": coverage.assign(realised_low=0.3)}
    assert not {"label_more", "automate"} & {step.kind for step in replace(steps, **unsure).ranked}


def test_mistakes_that_only_coincide_are_no_pair_to_tell_apart():
    labels, scores = np.random.default_rng(0).random((2, 400, 3)) - 0.5
    steps = steps_of(held_out(labels > 0, scores, DecisionRule(np.zeros(3))))
    pairs = steps.confusions
    assert pairs["by_chance"].tolist() == pytest.approx([400 / 16] * 6, rel=0.35)
    assert steps.ranked == []


def test_a_suspect_is_strong_only_where_the_models_surest_answers_are_mostly_right(six_classes):
    classes, result = six_classes
    labels, surest = np.eye(6)[classes], result.scores[:, 5].argmax()
    labels[surest] = np.eye(6)[4]
    doubts = steps_of(held_out(labels, result.scores)).suspects.query("strong")
    assert doubts.query("doubted != 'd'")["id"].tolist() == [f"text {surest}"]


def test_a_model_with_no_mistake_has_empty_tables():
    steps = steps_of(held_out(np.eye(3), np.eye(3)))
    assert not any(map(len, (steps.confusions, steps.suspects, steps.conflicts, steps.ranked)))


def test_with_several_labels_a_class_that_is_seldom_found_is_not_doubted():
    labels, scores = np.ones((8, 3)), np.tile([2.0, -3, -3], (8, 1))
    labels[:, 2], scores[0, 0], scores[1, 2] = 0, -1, 0.5
    doubts = steps_of(held_out(labels, scores, DecisionRule(np.zeros(3)))).suspects
    assert doubts[["id", "doubted"]].values.tolist() == [["text 0", "a"], ["text 1", "c"]]


def test_the_realised_precision_is_that_of_other_documents_than_the_cuts():
    """Training answers are right from 0.8 up. The tested ones have drifted."""
    sureness = np.repeat([0.9, 0.8, 0.6], 100)
    scores, rows = np.column_stack([sureness, 1 - sureness]), np.arange(300)
    training = HeldOutScores.of(rows, scores, np.eye(2, dtype=bool)[rows // 200], rows)
    choosing = MarkedAnswers.of(training, top(2), True)
    # Of each four, one is in a class that the model lacks. Ten are unfamiliar.
    labels, familiar = csr_array(np.eye(3, dtype=bool)[2 * (rows % 4 == 0)]), rows >= 10
    trial = Trial.of(choosing, top(2), True, scores, labels, familiar, rows, rows)
    table = coverage_table([trial], [0.95, 0.999])
    expected = [0.95, 190 / 300, 143 / 190, *binomtest(143, 190).proportion_ci()]
    assert table.iloc[0].tolist() == pytest.approx(expected)
    assert table["accepted"][1] == 0 and table.iloc[1, 2:].isna().all()


@pytest.mark.parametrize("threshold", ["zero", "tuned", "top", "tuned-or-top"])
def test_the_few_held_out_scores_that_a_fold_keeps_give_the_same_answers(threshold):
    rng = np.random.default_rng(0)
    scores, thresholds = rng.normal(-2, 1, (200, 12)).astype(np.float32), rng.normal(0, 0.5, 12)
    kept = HeldOutScores.of(np.arange(200), scores, scores > 9).decisive(thresholds).scores
    rule = DecisionRule.named(threshold, thresholds)
    expected, found = (Answers.of(each, rule, False, np.ones(13)) for each in (scores, kept))
    assert kept.nnz < scores.size / 4
    assert found.sureness == pytest.approx(expected.sureness)
    assert found.labels.toarray() == pytest.approx(expected.labels.toarray())


def part_of(labels, groups):
    texts, classes = list(map(str, range(len(labels)))), classes_of(labels)
    part = fitted_on(
        texts,
        label_matrix(labels, classes),
    ).part
    return replace(part, classes=classes, copies=groups, related=groups, units=groups)


def test_shares_are_nested_stratified_and_keep_groups_whole():
    labels = [["a"]] * 160 + [["a", "b"]] * 32 + [[]] * 16
    part = part_of(labels, np.arange(208) // 2)
    smaller = [share_of(part, share, study.EvaluationSettings()) for share in (0.125, 0.25, 0.5)]
    assert all(set(a.documents.rows) < set(b.documents.rows) for a, b in pairwise(smaller))
    quarter = smaller[1]
    training = [labels[row] for row in quarter.documents.rows]
    assert [training.count(own) for own in (["a"], ["a", "b"], [])] == [40, 8, 4]
    assert quarter.labels.tolist() == label_matrix(training, ["a", "b"]).tolist()
    assert set(np.bincount(quarter.copies)) == {0, 2}


def test_a_share_that_cannot_be_fitted_is_left_out():
    part = replace(part_of([["a"], ["b"]] * 30, np.arange(60)), min_documents=2)
    settings = {"representations": [Words()], "learners": [Learner("stump").resolved()]}
    refitter = Refitter({}, settings | {"evaluation.beta": 1, "thresholds": ["zero"]})
    tiny, without_terms = (
        refitter.fit_share(("bow", "stump"), share_of(part, share, study.EvaluationSettings()), 1)
        for share in (0.05, 0.5)
    )
    assert tiny == {"documents": 0}
    assert without_terms["documents"] == 0 and "No term" in without_terms["error"]
