"""Shares from a checked sample, when the scores have drifted."""

from dataclasses import replace

import numpy as np
import pytest

from simulated_scores import Simulated, counted, holds, true_shares

DRIFT = np.array([1.0, 0])


def unchecked_model(source):
    """Its probabilities are taken as they are."""
    return replace(source.model(), held_out=None)


def test_it_agrees_with_ppi_python():
    source = Simulated((0.5, 0.5))
    model, group = unchecked_model(source), source.draw((0.3, 0.7), 4000, DRIFT)
    found = [own[0, 1] for own in counted(model, [group], range(400)).in_file.estimate]
    # From ppi_mean_pointestimate and ppi_mean_ci of ppi-python 0.2.3, on these scores.
    assert found == pytest.approx([0.7038, 0.6726, 0.7349], abs=0.002)


def test_every_groups_interval_holds_although_some_have_drifted():
    source, held, errors = Simulated((0.5, 0.5)), [], []
    model, drifts = source.model(), [DRIFT, DRIFT, 0, 0, 0, DRIFT, 0]
    sizes = [500, 100, 500, 100, 30, 30, 5]
    for _ in range(25):
        mixes = source.rng.dirichlet([2, 2], len(sizes))
        groups = list(map(source.draw, mixes, sizes, drifts))
        shares = counted(model, groups, source.rng.permutation(sum(sizes))[:150])
        truth, whole = true_shares(groups), np.vstack([own for _, own in groups]).mean(axis=0)
        both = holds(shares.in_groups.estimate, truth), holds(shares.in_file.estimate, whole)
        held.append(np.vstack(both)[:, 0])
        errors.append(shares.in_file.estimate.share[0, 0] - whole[0])
        assert np.allclose(shares.in_groups.estimate.share.sum(axis=1), 1)
    assert np.mean(held) >= 0.95 and np.mean(held, axis=0).min() >= 0.84
    assert abs(np.mean(errors)) < 0.015


def test_a_rare_class_that_no_checked_text_has_is_not_ruled_out():
    source = Simulated((0.99, 0.01), gap=0.5)
    texts, labels = source.draw((0.99, 0.01), 3000)
    checked = np.flatnonzero(labels[:, 0])[:100]
    high = counted(source.model(), [(texts, labels)], checked).in_file.estimate.high[0, 1]
    assert 1 - 0.05 ** (1 / 100) < high < 0.05  # the exact bound of a binomial


def test_checking_every_text_gives_the_true_shares():
    source = Simulated((0.5, 0.3, 0.2))
    groups = [source.draw(mix, 40, 0.5) for mix in [(0.1, 0.1, 0.8), (0.5, 0.5, 0)]]
    shares = counted(source.model(), groups, range(80))
    assert shares.in_groups.estimate.share == pytest.approx(true_shares(groups), abs=1e-5)
    assert shares.checks.more_to_halve is None


def test_as_many_more_checks_as_it_says_halve_the_interval():
    source = Simulated((0.5, 0.5), gap=1.2)
    model, groups = source.model(), [source.draw((0.4, 0.6), 8000, DRIFT)]
    first = counted(model, groups, range(300))
    second = counted(model, groups, range(300 + first.checks.more_to_halve))
    before, after = (
        (own.in_file.estimate.high - own.in_file.estimate.low)[0, 0] for own in (first, second)
    )
    assert after / before == pytest.approx(0.5, abs=0.04)


def test_a_sample_with_as_many_of_each_group_is_weighted():
    source = Simulated((0.5, 0.5))
    groups = [source.draw((0.5, 0.5), 4000), source.draw((0.1, 0.9), 200, 3 * DRIFT)]
    shares = counted(source.model(), groups, [*range(150), *range(4000, 4150)])
    truth = np.vstack([own for _, own in groups]).mean(axis=0)
    assert shares.checks.is_stratified
    assert shares.in_file.estimate.share[0] == pytest.approx(truth, abs=0.04)


def test_a_group_that_the_sample_left_out_may_hold_anything():
    source = Simulated((0.5, 0.5))
    groups = [source.draw((0.5, 0.5), 1000), source.draw((0, 1), 1000, 4 * DRIFT)]
    shares = counted(source.model(), groups, range(200))
    assert np.isnan(shares.in_groups.estimate.share[1]).all()
    assert holds(shares.in_file.estimate, true_shares(groups).mean(axis=0)).all()


def test_checks_of_the_least_sure_texts_are_noticed():
    source = Simulated((0.5, 0.5))
    model, (texts, labels) = source.model(), source.draw((0.5, 0.5), 1000)
    unsure = np.argsort(source.score(texts)[0].max(axis=1))[:100]
    assert counted(model, [(texts, labels)], unsure).checks.seems_chosen
    assert not counted(model, [(texts, labels)], range(100)).checks.seems_chosen
