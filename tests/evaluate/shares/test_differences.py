"""Which differences between groups are more than noise."""

import pytest

from simulated_scores import Simulated, counted


@pytest.mark.parametrize("checks", [0, 150])
def test_groups_that_are_alike_seldom_differ(checks):
    source, alarms = Simulated((0.6, 0.35, 0.05)), 0
    model = source.model(200)
    for _ in range(25):
        groups = [source.draw((0.3, 0.68, 0.02), size) for size in (5, 20, 50, 100, 200)]
        differences = counted(model, groups, source.rng.permutation(375)[:checks]).differences
        alarms += bool(differences.clear)
        assert differences.tested
    assert alarms <= 2


def test_the_models_error_cancels_between_groups():
    source = Simulated((0.5, 0.5), gap=1.5)
    groups = [source.draw(mix, 6000) for mix in [(0.7, 0.3), (0.63, 0.37)]]
    shares = counted(source.model(150), groups)
    (found,), estimate = shares.differences.clear, shares.in_groups.estimate
    assert estimate.high[0, 1] > estimate.low[1, 1]  # the intervals overlap
    assert (found.comparison.name, found.comparison.against, found.column) == ("1", "0", 1)
    assert found.share - found.other_share == pytest.approx(0.07, abs=0.03)


def test_a_class_does_not_differ_because_its_rival_does():
    source = Simulated(
        (0.25,) * 4, blind=Simulated((1,) * 4).means + [[0, 1, 0, 0], *[[0] * 4] * 3]
    )
    groups = [source.draw(mix, 3000) for mix in [(0.1, 0.2, 0.5, 0.2), (0.5, 0.2, 0.1, 0.2)]]
    assert {own.column for own in counted(source.model(), groups).differences.clear} == {0, 2}
