import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag.arrays.shortlists import best_in_rows
from conceptbag.learn.rules.skill import lacks_skill


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_noise_tags_are_marked_and_weak_real_ones_are_not(share):
    rng = np.random.default_rng(0)
    labels, noise = rng.random((1000, 400)) < share, rng.standard_normal((1000, 400))
    assert lacks_skill(noise, labels).mean() >= 0.99
    assert lacks_skill(noise + labels, labels).mean() <= 0.02  # an AUC of 0.76


def test_a_real_class_with_few_examples_is_seldom_marked():
    rng = np.random.default_rng(0)
    labels = np.tile(np.arange(200)[:, None] < 12, 400)
    scores = rng.standard_normal(labels.shape) + 0.74 * labels  # an AUC of 0.7
    assert lacks_skill(scores, labels).mean() <= 0.05


@pytest.mark.parametrize(
    ("texts", "places", "expected"),
    [
        (600, [0, 1], False),
        (600, [300, 500, 599], False),  # too few to tell
        (600, [0, 1, 2, 3, *range(50, 600, 70)], False),  # a third of them lead
        (600, range(25, 600, 50), True),
        (20, range(10), False),
        (600, [row for row in range(600) if row % 10], False),  # nearly every text has it
        (600, [], False),
    ],
)
def test_by_the_places_of_the_positives(texts, places, expected):
    rows = np.arange(texts)[:, None]
    assert lacks_skill(-rows, np.isin(rows, list(places))).tolist() == [expected]


def test_one_score_for_all_texts_is_no_skill():
    assert lacks_skill(np.ones((100, 1)), np.arange(100)[:, None] < 30).all()


def test_a_shortlist_counts_as_dense_scores_with_the_unlisted_last():
    rng = np.random.default_rng(0)
    labels = rng.random((500, 60)) < 0.06
    scores = rng.standard_normal(labels.shape) + labels * np.linspace(0, 1.5, 60)
    shortlist = best_in_rows(scores.round(1) - 3, 5)
    filled, entries = np.full(labels.shape, -np.inf), shortlist.tocoo()
    filled[entries.coords] = entries.data
    marked = lacks_skill(shortlist, csr_array(labels))
    assert marked.tolist() == lacks_skill(filled, labels).tolist()
    assert marked[:5].all() and not marked[-5:].any()
