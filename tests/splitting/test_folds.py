import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag.errors import InputError
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.folds import make_folds
from conceptbag.splitting.stratified import stratified_folds, stratify
from conceptbag.text.terms import Sequences
from conceptbag.text.tokens import Tokens
from parts import parts_of


def tokens_of(labels, splits=None, groups=None):
    n = len(labels)
    sizes = dict.fromkeys(sorted({name for names in labels for name in names or ()}), 0)
    groups = np.arange(n) if groups is None else np.array(groups)
    return Tokens(
        np.arange(n),
        list(map(str, range(n))),
        labels,
        splits or [None] * n,
        groups,
        Sequences.of([[]] * n),
        {},
        sizes,
        {},
    )


@pytest.mark.parametrize("seed", range(5))
def test_multi_label_folds_are_stratified_and_keep_groups_whole(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random((600, 8)) < [0.5, 0.3, 0.1, 0.05, 0.03, 0.02, 0, 0]
    labels[rng.choice(500, 3, replace=False), 6] = labels[rng.choice(500, 4, replace=False), 7] = (
        True
    )
    groups = np.concatenate([np.arange(500), 500 + np.arange(100) // 2])
    folds = stratified_folds(labels, groups, 3, seed)
    counts = np.array([labels[folds == fold].sum(axis=0) for fold in range(3)])
    assert counts.min() >= 1
    assert np.abs(counts - labels.sum(axis=0) / 3).max() <= 2
    assert np.abs(np.bincount(folds) - 200).max() <= 10
    assert (folds[500::2] == folds[501::2]).all()
    assert (folds != stratified_folds(labels, groups, 3, seed + 1)).mean() > 0.5


def literal_stratify(labels, shares, seed):
    """The rarest class is searched for afresh each time."""
    labels = np.column_stack([labels, ~labels.any(axis=1)])
    lacks, room = np.outer(labels.sum(axis=0), shares), np.multiply(shares, len(labels))
    part_of = np.full(len(labels), -1)
    while (left := labels[part_of < 0].sum(axis=0)).any():
        label = min(np.flatnonzero(left), key=left.__getitem__)
        for row in np.random.default_rng(seed).permutation(len(labels)):
            if part_of[row] < 0 and labels[row, label]:
                wants = []
                for part in range(len(shares)):
                    lacking = ~labels[part_of == part].any(axis=0)
                    lack, missing = round(lacks[label, part], 6), lacking[labels[row]].sum()
                    wants.append((lacking[label], lack, missing, room[part], part))
                part_of[row] = part = max(wants)[-1]
                lacks[labels[row], part] -= 1
                room[part] -= 1
    return part_of


@pytest.mark.parametrize("shares", [[1 / 3] * 3, [0.2, 0.8]])
def test_sparse_labels_are_dealt_as_by_the_literal_algorithm(shares):
    labels = np.random.default_rng(0).random((200, 60)) < 0.5 / np.arange(1, 61)
    found = stratify(csr_array(labels), np.arange(200), shares, 4)
    assert found.tolist() == literal_stratify(labels, shares, 4).tolist()


def test_many_classes_are_sparse_and_need_no_scored_class():
    labels = [[f"c{row // 2}"] for row in range(2 * MAX_DENSE_CLASSES + 2)]
    folds = make_folds(tokens_of(labels), EvaluationSettings(), 0)
    training, test = parts_of(tokens_of(labels), folds, EvaluationSettings())[0]
    assert not folds.scored_classes
    assert training.labels.nnz + test.labels.nnz == len(labels)
    with pytest.raises(InputError, match="No class can be scored"):
        make_folds(tokens_of(labels[::2]), EvaluationSettings(), 0)


def test_a_small_class_is_named_and_unlabelled_rows_are_in_no_fold():
    labels = [["a"]] * 6 + [["b"]] * 3 + [["rare"]] * 2 + [["twins"]] * 3 + [None]
    tokens = tokens_of(labels, groups=[*range(12), 11, 11, 12])
    folds = make_folds(tokens, EvaluationSettings(), 0)
    assert folds.statuses == {
        "a": "scored",
        "b": "scored",
        "rare": "too few examples",
        "twins": "too few examples",
    }
    assert folds.rows.tolist() == list(range(14))
    trained = [training.classes for training, _ in parts_of(tokens, folds, EvaluationSettings())]
    assert all({"a", "b", "rare"} <= set(classes) for classes in trained)
    assert folds.sides("all", EvaluationSettings(), 0)[0].all()


def test_the_hold_out_is_70_10_20():
    evaluation = EvaluationSettings(split="holdout")
    tokens = tokens_of([["a"], ["b"]] * 100)
    ((training, test),) = parts_of(tokens, make_folds(tokens, evaluation, 0), evaluation)
    assert [*np.bincount(training.inner_fold + 1), len(test.documents)] == [140, 20, 40]


def test_a_given_split_is_kept():
    evaluation, labels = EvaluationSettings(split="given"), [["a"], ["b"], ["a"], ["b"], ["c"]]
    folds = make_folds(tokens_of(labels, ["train", "train", "test", "test", "test"]), evaluation, 0)
    assert np.flatnonzero(folds.sides("0", evaluation, 0)[1]).tolist() == [2, 3, 4]
    assert folds.statuses["c"] == "too few examples"
    with pytest.raises(InputError, match="5 unmarked"):
        make_folds(tokens_of(labels), evaluation, 0)


@pytest.mark.parametrize(
    ("labels", "message"),
    [([["a"]] * 9, "only one class"), ([["a"], ["b"], ["c"]], "No class can be scored")],
)
def test_labels_that_cannot_be_learned(labels, message):
    with pytest.raises(InputError, match=message):
        make_folds(tokens_of(labels), EvaluationSettings(), 0)
