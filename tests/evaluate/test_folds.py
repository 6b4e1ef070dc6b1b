import numpy as np
import pytest

from conceptbag.errors import InputError
from conceptbag.evaluate.folds import make_folds
from conceptbag.settings.study import Evaluation
from conceptbag.splits import stratified_folds
from conceptbag.text.tokens import Tokens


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
        None,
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


def test_a_small_class_is_named_and_unlabelled_rows_are_in_no_fold():
    labels = [["a"]] * 6 + [["b"]] * 3 + [["rare"]] * 2 + [["twins"]] * 3 + [None]
    folds = make_folds(tokens_of(labels, groups=[*range(12), 11, 11, 12]), Evaluation(), 0)
    assert folds.statuses == {
        "a": "scored",
        "b": "scored",
        "rare": "too few examples",
        "twins": "too few examples",
    }
    assert folds.rows.tolist() == list(range(14))
    trained = [folds.split(fold, Evaluation(), 0).classes for fold in "012"]
    assert all({"a", "b", "rare"} <= set(classes) for classes in trained)
    assert folds.split("all", Evaluation(), 0).classes == ["a", "b", "rare", "twins"]


def test_the_hold_out_is_70_10_20():
    evaluation = Evaluation(split="holdout")
    split = make_folds(tokens_of([["a"], ["b"]] * 100), evaluation, 0).split("0", evaluation, 0)
    assert ((split.inner_fold < 0).sum(), (split.inner_fold == 0).sum(), len(split.test)) == (
        140,
        20,
        40,
    )


def test_a_given_split_is_kept():
    evaluation, labels = Evaluation(split="given"), [["a"], ["b"], ["a"], ["b"], ["c"]]
    folds = make_folds(tokens_of(labels, ["train", "train", "test", "test", "test"]), evaluation, 0)
    assert folds.split("0", evaluation, 0).test.tolist() == [2, 3, 4]
    assert folds.statuses["c"] == "too few examples"
    with pytest.raises(InputError, match="5 unmarked"):
        make_folds(tokens_of(labels), evaluation, 0)


@pytest.mark.parametrize(
    ("labels", "message"),
    [([["a"]] * 9, "only one class"), ([["a"], ["b"], ["c"]], "No class can be scored")],
)
def test_labels_that_cannot_be_learned(labels, message):
    with pytest.raises(InputError, match=message):
        make_folds(tokens_of(labels), Evaluation(), 0)
