import numpy as np
import pytest
from scipy.stats import kstest

from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.random_order import draws_of, how_picked, picked_texts
from conceptbag.corpora.ties import CHOSEN, REVIEWED

DRAWS = np.sort(np.random.default_rng(0).random(3000))
ROWS = np.arange(3000)
NONE = ROWS < 0
# The first 50 were picked at random, and 250 far from them were chosen.
IS_CHOSEN = (ROWS >= 500) & (ROWS % 10 == 0)
BY_LOOP = (ROWS < 50) | IS_CHOSEN


def test_draws_are_uniform_and_survive_a_spreadsheet():
    assert kstest(draws_of(f"text {n}" for n in range(2000)), "uniform").pvalue > 0.01
    assert len(set(draws_of(["=A title\nThe text", "'=a title  the text\r\n"]))) == 1


@pytest.mark.parametrize("is_reviewed", [NONE, BY_LOOP, BY_LOOP & (ROWS % 3 == 0)])
def test_chosen_texts_are_known_however_their_labels_came_back(is_reviewed):
    assert (how_picked(DRAWS, BY_LOOP, is_reviewed) == CHOSEN * IS_CHOSEN).all()


def test_they_are_known_in_a_file_of_the_labelled_texts_alone():
    marks = how_picked(DRAWS[BY_LOOP], BY_LOOP[BY_LOOP], NONE[BY_LOOP])
    assert (marks == CHOSEN * IS_CHOSEN[BY_LOOP]).all()


def test_skipped_random_picks_do_not_end_the_sample():
    labelled = BY_LOOP & ~np.isin(ROWS, [0, 7, 8, 30])
    assert (how_picked(DRAWS, labelled, NONE) == CHOSEN * IS_CHOSEN).all()


def test_a_files_own_labels_stay_a_sample_beside_the_loops():
    own = ROWS % 10 == 5
    marks = how_picked(DRAWS, own | BY_LOOP, BY_LOOP & ~own)
    assert (marks == CHOSEN * IS_CHOSEN).all()


def test_a_few_chosen_texts_do_not_spoil_a_large_sample():
    draws = np.append(np.arange(1, 9) * 1e-6, DRAWS)
    assert not how_picked(draws, draws >= 0, draws < 0).any()


def test_reviewed_texts_with_no_random_picks_stay_reviewed():
    assert (how_picked(DRAWS, IS_CHOSEN, IS_CHOSEN) == REVIEWED * IS_CHOSEN).all()


def test_labels_that_the_loop_did_not_pick_are_left_alone():
    rng = np.random.default_rng(1)
    for share in np.tile([0.02, 0.5, 1], 100):
        draws = rng.random(400)
        assert not how_picked(draws, rng.random(400) < share, draws < 0).any()


def test_a_given_test_part_is_never_taken_for_chosen():
    texts = sorted((f"text {n}" for n in range(3000)), key=lambda text: draws_of([text])[0])
    is_test = ROWS % 10 == 5
    labels = [["a"] if own else None for own in BY_LOOP | is_test]
    splits = np.where(is_test, "test", "train").tolist()
    corpus = Corpus(texts, [""] * 3000, texts, labels, splits, [], "")
    assert picked_texts(corpus) == (CHOSEN * IS_CHOSEN).tolist()
