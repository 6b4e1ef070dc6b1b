import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from conceptbag.arrays.matrices import unit_rows
from conceptbag.corpora.random_order import draws_of
from conceptbag.loop.choosing import useful_order
from conceptbag.loop.loop import Loop
from conceptbag.loop.reading import Reading
from conceptbag.loop.ridge import NOISE, KernelRidge
from conceptbag.loop.stopping import Target
from invented import class_words, make_corpus

TEXTS, LABELS = make_corpus({"a": 140, "b": 140, "c": 20})


@pytest.fixture(scope="module")
def loop():
    return Loop(TEXTS, "none")


def reading(rows, labels=LABELS, **fields):
    return Reading([own if row in rows else None for row, own in enumerate(labels)], **fields)


def test_left_out_scores_are_those_of_a_fit_without_the_example():
    rng = np.random.default_rng(0)
    rows, targets = unit_rows(rng.random((12, 9), "f")), rng.random((12, 2), "f")
    left_out = KernelRidge.fit(csr_array(rows), targets, None).left_out()
    without = Ridge(NOISE, fit_intercept=False).fit(rows[1:], targets[1:])
    assert left_out[0] == pytest.approx(without.predict(rows[:1])[0], abs=1e-4)


def test_the_order_is_that_of_updating_the_whole_covariance():
    rng = np.random.default_rng(0)
    rows, doubt = unit_rows(rng.normal(size=(30, 12))), rng.random(30)
    left, expected = rows @ rows.T, []
    for _ in range(8):
        after = [left - np.outer(own, own) / (own[at] + NOISE) for at, own in enumerate(left)]
        worth = doubt * [(left - own).diagonal() @ doubt for own in after]
        worth[expected] = -1
        expected.append(worth.argmax())
        left = after[expected[-1]]
    assert useful_order(rows @ rows.T, doubt, np.arange(30), np.ones(30), 8).tolist() == expected


def test_a_rare_class_goes_ahead_of_a_common_one():
    order = useful_order(np.eye(2), np.array([1, 0.8]), np.arange(2), np.array([99, 1]), 2)
    assert order.tolist() == [1, 0]


def test_every_sixth_pick_is_random_and_no_low_draw_is_passed_over(loop):
    order, random = [], []
    for size in (7, 1, 22):
        picks = loop.turn(reading(order, order=order)).picks(size)
        order += [pick.row for pick in picks]
        random += [pick.is_random for pick in picks]
    assert len(set(order)) == 30 and np.flatnonzero(random).tolist() == [5, 11, 17, 23, 29]
    assert set(np.argsort(draws_of(TEXTS))[:5]) <= set(order)
    assert {LABELS[row][0] for row in order} == {"a", "b", "c"}


def test_labelled_and_skipped_texts_are_not_offered(loop):
    picks = loop.turn(reading(range(100), skipped=range(100, 290))).picks(50)
    assert sorted(pick.row for pick in picks) == list(range(290, 300))


def test_with_one_class_seen_it_looks_for_others(loop):
    picks = loop.turn(reading(range(20))).picks(12)
    assert {LABELS[pick.row][0] for pick in picks if not pick.is_random} == {"b", "c"}


def test_a_new_class_is_suggested_at_once_with_its_words(loop):
    assert loop.turn(reading([])).suggestion(299).classes == []
    suggestion = loop.turn(reading([0, 1, 2, 140, 141, 142, 280, 281, 282])).suggestion(299)
    assert suggestion.classes == ["c"] and suggestion.words[0] in class_words(2)
    assert set(suggestion.words) <= set(TEXTS[299].split())


def test_several_labels_and_none_are_suggested():
    texts, labels = make_corpus(dict.fromkeys("abcd", 60), second_labels=0.5, signal=0.6)
    labels = [[name for name in own if name != "d"] for own in labels]
    turn = Loop(texts, "none").turn(reading(range(0, 240, 2), labels))
    right = [sorted(turn.suggestion(row).classes) == labels[row] for row in range(1, 240, 2)]
    assert np.mean(right) > 0.85


def test_the_gain_is_judged_without_a_texts_own_label(loop):
    shuffled = [LABELS[row] for row in np.random.default_rng(0).permutation(300)]
    assert loop.turn(reading(range(0, 300, 2))).advice().numbers["accuracy"] > 95
    assert loop.turn(reading(range(0, 300, 2), shuffled)).advice().numbers["accuracy"] < 60


def test_a_search_starts_from_the_name_or_from_one_example():
    name = " ".join(class_words(2)[:3])
    by_name = Loop(TEXTS, "none", find=Target(name)).turn(reading([]))
    by_example = Loop(TEXTS, "none", find=Target("c")).turn(reading([299]))
    for turn in (by_name, by_example):
        assert sum(LABELS[pick.row] == ["c"] for pick in turn.picks(10)) >= 7


@pytest.mark.parametrize("find", [None, Target("a")])
def test_texts_with_no_words_in_common_are_offered_too(find):
    turn = Loop(["1", "?", "word"], "english", find=find).turn(Reading([["a"], None, None]))
    assert sorted(pick.row for pick in turn.picks(9)) == [1, 2]


def test_what_is_chosen_does_not_depend_on_the_random_picks_labels(loop):
    at_random = np.argsort(draws_of(TEXTS))[:8]
    rows, swapped = {*at_random, *range(0, 300, 9)}, list(LABELS)
    for row, other in zip(at_random, np.roll(at_random, 1), strict=True):
        swapped[row] = LABELS[other]
    assert swapped != LABELS
    assert loop.turn(reading(rows)).picks(9) == loop.turn(reading(rows, swapped)).picks(9)
