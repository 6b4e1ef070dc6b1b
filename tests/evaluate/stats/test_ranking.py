"""The measures of a whole vocabulary: rankings, shortlists, the hierarchy and the long tail."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import metrics

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.shortlists import best_in_rows, row_numbers
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.held_out import HeldOut, Truth
from conceptbag.evaluate.stats.hierarchy import Hierarchy, hierarchical_f1
from conceptbag.evaluate.stats.ranking_measures import ranking_measures
from conceptbag.evaluate.study.scoring import StudyScores

THRESHOLDS = ["zero", "tuned", "top", "tuned-or-top"]


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    truth = rng.random((90, 12)) < np.linspace(0.7, 0.02, 12) * rng.random((90, 1))
    return truth, (truth + rng.standard_normal(truth.shape) - 1).astype(np.float32)


def study_scores(truth, scores, tuned, examples=range(12)):
    classes, is_scored = list("abcdefghijkl"), np.arange(12) < 9
    known = Truth(classes, csr_array(truth), is_scored, np.array(examples))
    statuses = dict(zip(classes, np.where(is_scored, "scored", "too few"), strict=True))
    return StudyScores([HeldOut("r", "l", 0, known, scores, tuned, 1)], statuses, THRESHOLDS, 1)


def test_ranking_measures_worked_on_paper():
    truth = sparse_labels([["a", "c"], ["b"], [], ["a"]], "abc")
    # The first lists b, a and not c; the second b alone, with a score of zero; the last nothing.
    scores = csr_array(([-1.0, 2.0, 0.0, 5.0], [0, 1, 1, 0], [0, 2, 3, 4, 4]), (4, 3))
    first_ndcg = (1 / np.log2(3)) / (1 + 1 / np.log2(3))
    assert ranking_measures(truth, scores) == pytest.approx(
        {
            "p_at_1": (0 + 1 + 0) / 3,
            "p_at_5": (1 / 5 + 1 / 5 + 0) / 3,
            "ndcg_at_5": (first_ndcg + 1 + 0) / 3,
            "f1_at_5": (1 / 2 + 1 + 0) / 3,
        }
    )


@pytest.mark.parametrize("listed", [None, 5, 8])
def test_ranking_measures_equal_scikit_learns(case, listed):
    truth, scores = case
    found = ranking_measures(csr_array(truth), best_in_rows(scores, listed) if listed else scores)
    truth, scores = truth[truth.any(axis=1)], scores[truth.any(axis=1)]
    top = scores >= np.sort(scores)[:, [-5]]
    assert [found["ndcg_at_5"], found["p_at_5"], found["f1_at_5"]] == pytest.approx(
        [
            metrics.ndcg_score(truth, scores, k=5),
            metrics.precision_score(truth, top, average="samples"),
            metrics.f1_score(truth, top, average="samples"),
        ]
    )


@pytest.mark.parametrize("listed", [1, 6])
def test_a_shortlist_scores_as_dense_scores_whose_other_classes_come_last(case, listed):
    truth, scores = case[0], case[1].round(1)  # with ties and zeros
    shortlist, filled = best_in_rows(scores, listed), np.full_like(scores, -np.inf)
    filled[row_numbers(shortlist), shortlist.indices] = shortlist.data
    tuned = filled > 0.5
    found, expected = (study_scores(truth, s, csr_array(tuned)) for s in (shortlist, filled))
    assert found.by_fold().equals(expected.by_fold())
    top = np.eye(12, dtype=bool)[filled.argmax(axis=1)]
    given = [filled > 0, tuned, top, np.where(tuned.any(axis=1, keepdims=True), tuned, top)]
    assert found.by_fold()["micro_f1_all_classes"].tolist() == pytest.approx(
        [metrics.f1_score(truth, each, average="micro") for each in given]
    )


def test_each_band_has_the_figures_of_its_own_classes(case):
    truth, scores = case
    truth[:, 11] = False  # a class with no test label is in no mean, but its false alarms count
    examples = [51, 900, 50, 6, 7, 5, 1, 2, 0, 0, 0, 3]
    table = study_scores(truth, scores, csr_array(scores > 0), examples).by_examples()
    rows = table[table["threshold"] == "zero"].set_index("band")
    bands = {"none": [8, 9, 10], "1 to 5": [5, 6, 7, 11], "6 to 50": [2, 3, 4]}
    top = scores >= np.sort(scores)[:, [-5]]
    for band, columns in (bands | {"more than 50": [0, 1]}).items():
        own, given = truth[:, columns], scores[:, columns] > 0
        tested = own.any(axis=0)
        expected = [
            *(tested.sum(), own.sum(), given.sum()),
            *metrics.precision_recall_fscore_support(own, given, average="micro")[:3],
            metrics.f1_score(own[:, tested], given[:, tested], average="macro"),
            top[:, columns][own].mean(),
        ]
        assert rows.loc[band, "classes":].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("true", "given", "f1"),
    [
        (["dog"], ["cat"], 2 * 2 / (3 + 3)),  # both are mammals, and so animals
        (["dog"], ["Mammal"], 2 * 2 / (3 + 2)),
        (["dog", "cat"], ["bat"], 2 * 2 / (4 + 4)),  # the animals count once
        (["hen"], ["egg"], 1),  # each is the other's parent
        (["stray", "dog"], ["stray", "other"], 2 * 1 / (4 + 2)),  # not in the vocabulary
    ],
)
def test_hierarchical_f1_worked_on_paper(true, given, f1):
    parents = {
        "animal": [],
        "mammal": ["animal"],
        "flier": ["animal"],
        "dog": ["mammal"],
        "cat": ["mammal"],
        "bat": ["mammal", "flier"],
        "hen": ["egg"],
        "egg": ["hen", "egg"],
    }
    ids, classes = list(parents), sorted({*true, *given})
    vocabulary = Vocabulary(ids, ids, [], sparse_labels(list(parents.values()), ids), None)
    matrices = (sparse_labels([labels, []], classes) for labels in (true, given))
    lineages = Hierarchy.of(vocabulary).lineages(classes)
    assert hierarchical_f1(*matrices, lineages) == pytest.approx(f1)
