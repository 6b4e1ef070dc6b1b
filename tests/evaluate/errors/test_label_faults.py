"""Confusions, suspects and intervals, on tables small enough to work out on paper."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import binom, binomtest

from conceptbag.arrays.labels import sparse_labels
from conceptbag.evaluate.errors.confusions import confused_rows, confusion_table
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.errors.suspects import conflicting_rows, suspect_table
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut, Truth
from conceptbag.evaluate.stats.gains import Verdict

CLASSES = list("abcd")


def table(labels, given, scores=None):
    """A string of class letters for each document."""
    truth = Truth.of(CLASSES, sparse_labels(labels, CLASSES), np.array([1, 1, 1, 0]))
    decisions = sparse_labels(given, CLASSES)
    scores = decisions.astype(float) if scores is None else np.array(scores)
    return HeldOut("m", "", 0, truth, scores, decisions, 0)


def suspects(result, calibrated=True):
    names = [str(row) for row in range(result.scores.shape[0])]
    found = suspect_table(result, NamedTexts(names, names), calibrated)
    return [(row.id, row.doubted, round(row.score, 3)) for row in found.itertuples()]


def test_each_missed_label_is_paired_with_each_wrongly_given_one():
    scores = [[0, 0.6, 0.7, 0.6], [0, 0, 0.9, 0], [0, 0, 0, 0], [0.9, 0.8, 0, 0]]
    result = table(["ab", "a", "b", "a"], ["bcd", "c", "", "ab"], scores)
    pairs = confusion_table(result)
    assert pairs.values.tolist() == [["a", "c", 2], ["a", "d", 1]]
    assert [rows.tolist() for rows in confused_rows(result, pairs)] == [[1, 0], [0]]


def test_suspects_go_by_the_given_labels_score_and_not_by_the_margin():
    """The class d is unknown to the model, which therefore cannot doubt it."""
    scores = [[0.1, 0.9, 0, 0], [0.02, 0.5, 0.48, 0], [0.4, 0.3, 0.3, 0], [1, 0, 0, 0]]
    result = table(["a", "a", "a", "d"], ["b", "b", "a", "a"], scores)
    assert suspects(result) == [("1", "a", 0.02), ("0", "a", 0.1)]


def test_with_several_labels_a_lacking_one_is_doubted_too():
    scores = [[0.9, 0.3, 0.8, 0], [0.9, 0.95, 0, 0], [0.7, 0, 0, 0], [0, 0, 0.9, 0]]
    labels, given = ["ab", "a", "", "ac"], ["ac", "ab", "a", "c"]
    expected = [("3", "a", 0), ("1", "b", 0.05), ("0", "c", 0.2), ("2", "a", 0.3)]
    assert suspects(table(labels, given, scores)) == expected
    shortlist = table(labels, given)
    shortlist = HeldOut(
        "m", "", 0, shortlist.truth, csr_array(scores), shortlist.tuned_decisions, 0
    )
    assert suspects(shortlist) == expected
    margins = table(labels, given, np.array(scores) - 0.5)
    assert suspects(margins, False) == [(*row[:2], round(row[2] - 0.5, 3)) for row in expected]


def test_texts_conflict_if_only_their_case_and_spacing_differ():
    texts = ["Pay  now", "same", "pay\nNOW", "same", "pay now!", "x", "X", "x"]
    labels = [["a"], ["a", "b"], ["b"], ["b", "a"], ["c"], ["a"], ["a"], []]
    assert conflicting_rows(texts, labels) == [[5, 6, 7], [0, 2]]


def test_empty_texts_are_no_copies_of_each_other():
    assert conflicting_rows(["", " ", ""], [["a"], ["b"], ["c"]]) == []


@pytest.mark.parametrize(("others", "taken_for"), [("c", "b"), ("cd", None)])
def test_a_class_is_taken_for_another_only_where_texts_have_few_labels(others, taken_for):
    right = [f"ab{others}"] * 6
    result = table([f"a{others}"] * 6 + right, [f"b{others}"] * 6 + right)
    weakest = Evaluation([result], np.arange(12)).weakest
    assert {row["class"]: row["taken_for"] for row in weakest}["a"] == taken_for


def test_the_interval_of_an_accuracy_is_the_binomials_and_copies_do_not_narrow_it():
    labels, given = ["a"] * 200, ["a"] * 150 + ["b"] * 50
    expected = pytest.approx(np.array(binom.interval(0.95, 200, 0.75)) / 200, abs=0.011)
    assert Evaluation([table(labels, given)], np.arange(200)).intervals[0]["micro_f1"] == expected
    copied = Evaluation([table(labels * 9, given * 9)], np.arange(1800) % 200)
    assert copied.intervals[0]["micro_f1"] == expected


def test_a_few_texts_without_a_mistake_do_not_prove_a_model_perfect():
    def intervals(count):
        return Evaluation([table(["a"] * count, ["a"] * count)], np.arange(count)).intervals[0]

    assert intervals(12)["micro_f1"] == pytest.approx(tuple(binomtest(12, 12).proportion_ci()))
    assert intervals(9) == {}


def test_a_difference_is_paired():
    """Each accuracy is known to within 0.05, but the rival errs wherever the model does."""
    labels = ["a"] * 400
    own, theirs = (table(labels, ["a"] * hits + ["b"] * (400 - hits)) for hits in (212, 200))
    gain = Evaluation([own, theirs], np.arange(400)).gains["micro_f1"]
    expected = np.array(binom.interval(0.95, 400, 0.03)) / 400
    assert (gain.value, gain.low, gain.high) == pytest.approx((0.03, *expected), abs=0.003)
    assert gain.verdict == Verdict.CLEAR
