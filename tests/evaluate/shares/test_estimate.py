"""Shares from the model alone, on scores whose truth is known."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array

from conceptbag.evaluate.shares import intervals, known_errors, scored_groups
from conceptbag.evaluate.shares.scored_groups import Tally
from conceptbag.models.origin import Origin
from simulated_scores import Simulated, counted, holds, true_shares

KINDS = {
    "two classes": lambda: Simulated((0.7, 0.3), gap=1.3),
    "five classes": lambda: Simulated((0.4, 0.3, 0.1, 0.1, 0.1)),
    "margins": lambda: Simulated((0.5, 0.3, 0.2), calibrated=False),
    "several labels": lambda: Simulated((0.4, 0.2, 0.1), exclusive=False),
    "margins of several": lambda: Simulated((0.4, 0.2), exclusive=False, calibrated=False),
}


def summed(source, groups):
    return np.array([source.score(texts)[0].mean(axis=0) for texts, _ in groups])


@pytest.mark.parametrize("kind", KINDS)
def test_far_mixes_are_found_and_held(kind):
    source = KINDS[kind]()
    model, mixes = source.model(), source.rng.dirichlet(np.ones(len(source.usual)), 30)
    groups = [source.draw(mix, 400) for mix in mixes]
    estimate, truth = counted(model, groups).in_groups.estimate, true_shares(groups)
    assert abs(estimate.share - truth).mean() < 0.025
    assert holds(estimate, truth).mean() >= 0.95 and holds(estimate, mixes).mean() >= 0.9
    assert (estimate.high - estimate.low).mean() < 0.22
    assert np.allclose(estimate.share.sum(axis=1), 1) == source.exclusive


def test_the_files_share_is_the_mean_of_its_groups():
    source = KINDS["two classes"]()
    groups = [source.draw((0.9, 0.1), 300), source.draw((0.3, 0.7), 100)]
    shares = counted(source.model(300), groups)
    assert shares.in_file.estimate.share[0] == pytest.approx(
        [0.75, 0.25] @ shares.in_groups.estimate.share
    )


def test_a_large_file_gets_the_share_of_greatest_likelihood():
    source = KINDS["two classes"]()
    model, (texts, labels) = source.model(20_000), source.draw((0.2, 0.8), 5000)
    ratios = source.score(texts)[0] / model.held_out.labels.mean(axis=0)
    best = minimize_scalar(lambda p: -np.log(ratios @ [1 - p, p]).sum(), bounds=(0, 1))
    share = counted(model, [(texts, labels)]).in_file.estimate.share
    assert share[0, 1] == pytest.approx(best.x, abs=0.003)


@pytest.mark.parametrize("kind", ["two classes", "five classes", "several labels"])
@pytest.mark.parametrize("size", [15, 300])
def test_with_no_shift_it_is_as_good_as_summing_probabilities(kind, size):
    source = KINDS[kind]()
    errors = np.zeros(2)
    for _ in range(5):
        model, groups = source.model(), [source.draw(source.usual, size) for _ in range(10)]
        found = counted(model, groups).in_groups.estimate.share, summed(source, groups)
        errors += [abs(own - true_shares(groups)).mean() for own in found]
    assert errors[0] < 1.03 * errors[1]


def test_intervals_allow_for_few_labels_small_groups_and_extreme_shares():
    source, held = Simulated((0.5, 0.5), gap=1.5), []
    mixes = np.array([(0, 1), (1, 0), (0.02, 0.98), (0.3, 0.7)] * 2)
    for _ in range(12):
        groups = [source.draw(*own) for own in zip(mixes, [5] * 4 + [500] * 4, strict=True)]
        held.append(holds(counted(source.model(60), groups).in_groups.estimate, mixes)[:, 0])
    assert np.mean(held) >= 0.95 and np.mean(held, axis=0).min() >= 0.8


def test_a_bound_is_the_nearest_share_that_is_not_allowed():
    def allows(shares):
        return (shares < 0.0005) | (abs(shares - 0.017) < 0.005)

    low, high = (intervals._furthest(allows, np.array([0.017]), side) for side in (-1, 1))
    assert [*low, *high] == pytest.approx([0.012, 0.022], abs=0.0002)


def test_a_few_random_texts_among_many_chosen_ones_do_not_skew_the_shares():
    source, errors = Simulated((0.5, 0.5), gap=1.0), []
    origin = Origin(np.zeros(600, np.uint64), np.array([300, 300]), None, None, "", None)
    groups = [source.draw((0.2, 0.8), 2000), source.draw((0.8, 0.2), 2000)]
    for model in (source.model(70) for _ in range(10)):
        found = (
            counted(own, groups).in_groups.estimate.share
            for own in (replace(model, origin=origin), model)
        )
        errors.append([abs(own - true_shares(groups)).mean() for own in found])
    among_chosen, alone = np.nanmean(errors, axis=0)
    assert among_chosen < 0.85 * alone


def test_fewer_labels_give_wider_intervals():
    source = KINDS["two classes"]()
    groups = [source.draw((0.4, 0.6), 5000)]
    few, many = (counted(source.model(size), groups).in_file.estimate for size in (80, 5000))
    assert (few.high - few.low > 2 * (many.high - many.low)).all()


def test_a_class_that_is_not_learned_gets_no_share():
    source = Simulated((0.3, 0.3, 0.2), gap=np.array([2, 2, 0.0]), exclusive=False)
    shares = counted(source.model(), [source.draw((0.6, 0.1, 0.7), 1000)])
    share, low, high = (own[0] for own in shares.in_file.estimate)
    assert share[:2] == pytest.approx([0.6, 0.1], abs=0.05)
    assert np.isnan(share[2]) and (low[2], high[2]) == (0, 1)
    assert shares.errors.obstacles[2] == known_errors.NOT_LEARNED


def test_two_classes_that_read_alike_get_no_share():
    source = Simulated((0.25,) * 4, blind=3 * np.eye(4)[[0, 1, 2, 2]])
    shares = counted(source.model(), [source.draw((0.1, 0.4, 0.5, 0), 1000)])
    assert shares.errors.obstacles.tolist() == ["", "", *[known_errors.CONFUSED] * 2]
    assert shares.in_file.estimate.share[0, :2] == pytest.approx([0.1, 0.4], abs=0.04)


def test_what_is_kept_of_a_stream_is_bounded_and_its_sums_are_exact():
    rng, tally, sums = np.random.default_rng(0), Tally(3), np.zeros((4, 3))
    with patch.object(scored_groups, "_MOST_TEXTS", 200):
        for _ in range(50):
            chances, groups = (
                rng.dirichlet([1, 1, 1], 100),
                rng.choice(4, 100, p=[0.7, 0.2, 0.1, 0]),
            )
            np.add.at(sums, groups, chances)
            tally.add(csr_array(chances), groups)
            assert sum(len(part[1]) for part in tally._parts) <= 500
        kept = tally.gathered(4).balanced()
    assert np.allclose(kept.sums, sums) and np.allclose(kept.sizes, sums.sum(axis=1))
    assert len(kept.groups) <= 200 and abs(kept.remainder).max() < 0.002


@pytest.mark.parametrize("kind", ["two classes", "five classes", "several labels"])
def test_keeping_a_tenth_of_the_texts_changes_little(kind):
    source = KINDS[kind]()
    model, mixes = source.model(), source.rng.dirichlet(np.ones(len(source.usual)), 4)
    groups = [source.draw(mix, 3000) for mix in mixes]
    whole = counted(model, groups).in_groups.estimate
    with patch.object(scored_groups, "_MOST_TEXTS", 1200):
        thinned = counted(model, groups).in_groups.estimate
    assert abs(thinned.share - whole.share).mean() < 0.006
    assert holds(thinned, true_shares(groups)).all()
