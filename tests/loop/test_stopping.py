import numpy as np
import pytest
from buscarpy import calculate_h0

from conceptbag.loop.stopping import Search, Target, stopping_advice

TARGET = Target("a")


def search(answers, total, skipped=0):
    answers = np.array(answers, bool)
    return Search(
        answers, int(answers.sum()), len(answers), skipped, total - len(answers) - skipped
    )


@pytest.mark.parametrize("recall", [0.95, 0.83])
def test_the_p_value_is_buscarpys(recall):
    rng = np.random.default_rng(0)
    answers = rng.random(600) < 0.7 * np.exp(-np.arange(600) / 80)
    for read in range(60, 581, 40):
        expected = calculate_h0(answers[:read].astype(int), 600, recall)
        assert search(answers[:read], 600).p_value(recall) == pytest.approx(expected)


def test_asking_again_and_again_is_seldom_wrong_even_with_no_skill():
    rng, target, wrong = np.random.default_rng(0), Target("a", 0.8, 0.9), 0
    for _ in range(60):
        answers = rng.permutation(400) < 60
        too_soon = np.flatnonzero(answers)[36:48]  # just before each of these, recall is under 0.8
        wrong += any(search(answers[:read], 400).may_stop(target) for read in too_soon)
    assert wrong <= 6


def test_the_number_still_to_read_is_the_least_that_allows_a_stop():
    more = search([1] * 40 + [0] * 10, 1000).still_to_read(TARGET)
    # Three would be missed, and none of them is in a sample of the 960 with a chance of 5%.
    assert 10 + more == pytest.approx(960 * (1 - 0.05 ** (1 / 3)), abs=1.5)
    assert search([1] * 40 + [0] * (10 + more), 1000).may_stop(TARGET)
    assert not search([1] * 40 + [0] * (9 + more), 1000).may_stop(TARGET)


def test_skipped_texts_count_as_missed():
    answers = [1] * 40 + [0] * 700
    assert search(answers, 1000).may_stop(TARGET)
    advice = stopping_advice(search(answers, 1000, skipped=3), TARGET)
    assert not advice.may_stop and "skipped" in advice.sentences[1]
    assert not search(answers, 743, skipped=3).may_stop(TARGET)


def test_with_no_order_it_cannot_tell_unless_too_few_are_left_to_matter():
    unordered = Search(np.zeros(0, bool), found=40, read=900, skipped=0, unread=100)
    advice = stopping_advice(unordered, TARGET)
    assert not advice.may_stop and "cannot tell" in advice.sentences[1]
    assert unordered._replace(unread=2).may_stop(TARGET)  # 40 of 42 is over 95%
    assert not unordered._replace(unread=3).may_stop(TARGET)
