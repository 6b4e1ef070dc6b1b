from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import label_matrix
from conceptbag.corpora.ties import Ties
from conceptbag.errors import InputError
from conceptbag.evaluate.advice.warnings import group_warnings, repeated_test_texts
from conceptbag.evaluate.saved.estimate import held_out_estimate
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.precision.deciding import coverage
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.by_time import used_and_held_out
from conceptbag.splitting.folds import Folds, make_folds
from invented import WORDS, make_corpus
from parts import parts_of
from splitting.test_folds import tokens_of

BY_TIME = EvaluationSettings(split="time")


def tied(count, groups=None, dates=None, unlabelled=0, copies=None, splits=None):
    labels = [["ab"[row % 2]] for row in range(count)] + [None] * unlabelled
    dates = None if dates is None else [day and f"{day:04}" for day in dates]
    return replace(tokens_of(labels, splits, copies), ties=Ties.of(groups, dates))


def splits_of(tokens, evaluation, folder=None):
    folds = make_folds(tokens, evaluation, 0)
    if folder:
        folds.save(folder / "folds.parquet")
        folds = Folds.load(folder / "folds.parquet")
    return [
        SimpleNamespace(
            train=training.documents.rows,
            test=test.documents.rows,
            unlabelled=training.unlabelled.rows,
            inner_fold=training.inner_fold,
            inner_dates=training.inner_dates,
        )
        for training, test in parts_of(tokens, folds, evaluation)
    ]


@pytest.mark.parametrize("split", ["folds", "holdout"])
def test_a_group_stays_on_one_side_in_every_repeat_and_inner_fold(split, tmp_path):
    groups = np.random.default_rng(0).integers(30, size=260)
    splits = splits_of(
        tied(200, groups.tolist(), unlabelled=60), EvaluationSettings(split, repeats=3), tmp_path
    )
    for own in splits:
        assert not set(groups[own.train]) & set(groups[own.test])
        for used, held_out in used_and_held_out(own.inner_fold, own.inner_dates):
            assert not set(groups[own.train[used]]) & set(groups[own.train[held_out]])
        others = [row for row in range(200, 260) if groups[row] not in groups[own.test]]
        assert own.unlabelled.tolist() == others
    assert len({tuple(own.test) for own in splits}) == len(splits)


def test_each_repeat_tests_every_document_once_and_more_leave_the_first_as_they_are():
    two, three = (splits_of(tied(60), EvaluationSettings(repeats=count)) for count in (2, 3))
    for start in (0, 3, 6):
        assert sorted(np.concatenate([own.test for own in three[start : start + 3]])) == [
            *range(60)
        ]
    for old, new in zip(two, three, strict=False):
        assert old.test.tolist() == new.test.tolist()
        assert old.inner_fold.tolist() == new.inner_fold.tolist()


def test_copies_join_groups_unless_a_stock_phrase_would_chain_them_all():
    groups = (np.arange(300) // 5).tolist()
    pair = make_folds(tied(300, groups, copies=[*range(299), 0]), EvaluationSettings(), 0)
    assert len(set(pair.units)) == 59 and not list(repeated_test_texts(pair))
    stock = np.where(np.arange(300) % 5, np.arange(300), 0)
    chained = make_folds(tied(300, groups, copies=stock), EvaluationSettings(), 0)
    assert np.bincount(chained.fold_of).tolist() == [100] * 3
    assert "60 of the 300 test texts repeat" in next(repeated_test_texts(chained))


def test_windows_grow_as_scikit_learns_do_and_tuning_looks_ahead_too(tmp_path):
    dates = np.random.default_rng(0).permutation(240) + 1
    splits = splits_of(tied(200, dates=dates.tolist(), unlabelled=40), BY_TIME, tmp_path)
    in_order = np.argsort(dates[:200])
    for own, (train, test) in zip(splits, TimeSeriesSplit(3).split(in_order), strict=True):
        assert (set(own.train), set(own.test)) == (set(in_order[train]), set(in_order[test]))
        inner = list(used_and_held_out(own.inner_fold, own.inner_dates))
        assert len(inner) == 3
        for used, held_out in inner:
            assert dates[own.train[used]].max() < dates[own.train[held_out]].min()
        past = 200 + np.flatnonzero(dates[200:] < dates[own.test].min())
        assert own.unlabelled.tolist() == past.tolist()


def test_a_date_is_never_on_both_sides_even_if_most_documents_have_it():
    years = np.repeat([2019, 2020, 2021, 2022], [4, 100, 4, 4])
    splits = splits_of(tied(112, dates=years.tolist()), BY_TIME)
    assert [set(years[own.test]) for own in splits] == [{2020}, {2021}, {2022}]
    assert [len(own.train) for own in splits] == [4, 104, 108]
    assert splits[0].inner_dates is None


def test_by_time_a_known_group_is_trained_on_and_not_tested():
    groups = [row // 4 if row % 4 > 1 else "regular" for row in range(80)]
    tokens = tied(80, groups, range(1, 81))
    for own in splits_of(tokens, BY_TIME):
        assert own.train.max() < own.test.min() and len(own.test) == 10
        assert not {groups[row] for row in own.train} & {groups[row] for row in own.test}
    assert "30 of all 80" in next(group_warnings(make_folds(tokens, BY_TIME, 0)))


def test_a_given_split_that_parts_a_group_is_warned_of():
    tokens = tied(8, list("aabbccdb"), splits=["train"] * 6 + ["test"] * 2)
    assert "1 of the 2 test" in next(
        group_warnings(make_folds(tokens, EvaluationSettings("given"), 0))
    )


@pytest.mark.parametrize(
    ("tokens", "evaluation", "message"),
    [
        (tied(8, dates=[1, 2, None, 4, 5, None, 7, 8]), BY_TIME, "missing for 2 of 8.* 2, 5"),
        (tied(8, dates=[1, 2] * 4), BY_TIME, "needs 4 different dates.*have 2"),
        (tied(8, ["a"] * 8, range(1, 9)), BY_TIME, "some window has none"),
        (tied(8, list("aaaabbbb")), EvaluationSettings(), "at least 3.*have 2"),
    ],
)
def test_what_cannot_be_split(tokens, evaluation, message):
    with pytest.raises(InputError, match=message):
        make_folds(tokens, evaluation, 0)


def by_authors(first, count):
    """An author has one class and pet words, and the texts say little else of the class."""
    texts, labels = make_corpus({"a": 4 * count, "b": 4 * count}, first, signal=0.02)
    authors = first + np.arange(8 * count) // 8
    pets = (" ".join(WORDS[300 + 4 * author :][:4]) for author in authors)
    return (
        [f"{text} {own}" for text, own in zip(texts, pets, strict=True)],
        np.ravel(labels),
        authors,
    )


@pytest.mark.parametrize("ranks", [False, True])
@pytest.mark.parametrize("key", ["groups", "dates"])
def test_the_estimate_and_the_precision_hold_for_new_authors(key, ranks):
    (texts, y, authors), (new, truth, _) = by_authors(0, 40), by_authors(40, 100)
    ties = Ties(**{key: np.random.default_rng(0).permutation(40)[authors]})
    labels = label_matrix(y[:, None].tolist(), ["a", "b"])
    options = {"ranks": True} if ranks else {"members": ["words"]}
    naive, honest = (
        fit_auto(texts, labels, ["a", "b"], language="english", **options, **own)
        for own in ({}, {"ties": ties})
    )
    scores = honest.score_all(new)
    in_use = np.mean(np.array(["a", "b"])[scores.argmax(axis=1)] == truth)
    low, high = held_out_estimate(honest).intervals[0]["accuracy"]
    assert low - 0.05 < in_use < high + 0.05 < held_out_estimate(naive).measures[0]["accuracy"]
    assert coverage(honest, [0.95])[0].accepted < 0.3 < 0.9 < coverage(naive, [0.95])[0].accepted


def test_the_python_class_takes_groups_and_dates():
    texts, y, authors = by_authors(0, 8)
    model = AutoClassifier(members=["bayes"])
    assert "8 groups" in model.fit(texts, y, groups=authors).notes_[-1]
    dates = np.datetime64("2024-01-01") + np.arange(64) % 9
    assert "Later documents were" in model.fit(texts, y, dates=dates).notes_[-1]
    assert "too alike" in model.fit(texts, y, dates=["2024"] * 64).notes_[-1]
    with pytest.raises(InputError, match="64 texts, but 3 groups"):
        model.fit(texts, y, groups=[1, 2, 3])
