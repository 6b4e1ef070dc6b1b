from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from conceptbag.arrays import matrices
from conceptbag.evaluate.stats.bootstrap import resample_f1, resample_ratios
from conceptbag.evaluate.stats.gains import Gain, Verdict, control_false_discoveries
from conceptbag.evaluate.stats.sampling import Sampled


def noisy(rng, truth, errors):
    return truth ^ (rng.random(truth.shape) < errors)


def resample(truth, systems, groups=None, fold_of=None):
    groups = np.arange(len(truth)) if groups is None else groups
    return resample_f1(
        truth, systems, groups, np.zeros(len(truth)) if fold_of is None else fold_of, 0
    )


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    truth = rng.random((400, 3)) < [0.5, 0.3, 0.1]
    first = noisy(rng, truth, 0.1)
    return truth, first, noisy(rng, first, 0.04)


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_interval_of_a_difference_agrees_with_scipy(case, average):
    truth, first, second = case

    def f1(truth, decisions):
        axis = None if average == "micro" else 0
        return np.mean(2 * (truth & decisions).sum(axis) / (truth.sum(axis) + decisions.sum(axis)))

    def difference(rows):
        return f1(truth[rows], first[rows]) - f1(truth[rows], second[rows])

    expected = stats.bootstrap(
        [np.arange(400)], difference, n_resamples=2000, method="percentile", rng=1
    )
    a, b = resample(truth, [first, second])
    found = np.quantile(getattr(a, average) - getattr(b, average), [0.025, 0.975])
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.004)


def test_folds_are_averaged_and_not_pooled(case):
    """With one group in each fold, every resample is the data itself."""
    truth, first, _ = case
    fold_of = (np.arange(400) < 60).astype(int)
    (found,) = resample(truth, [first], fold_of, fold_of)
    for resampled, average in zip(found, ("micro", "macro", None), strict=True):
        by_fold = [
            f1_score(truth[fold_of == f], first[fold_of == f], average=average) for f in (0, 1)
        ]
        assert np.allclose(resampled, np.mean(by_fold, axis=0))


def test_resamples_are_the_literal_ones_however_they_are_batched(case, monkeypatch):
    truth, first, _ = case
    fold_of, rng = np.arange(400) // 250, np.random.default_rng(0)
    hits, labels = 2 * (truth & first).sum(axis=1), truth.sum(axis=1) + first.sum(axis=1)
    draws = [
        start + rng.integers(size, size=(1000, size)) for start, size in ((0, 250), (250, 150))
    ]
    expected = np.mean(
        [hits[rows].sum(axis=1) / labels[rows].sum(axis=1) for rows in draws], axis=0
    )
    monkeypatch.setattr(matrices, "_BATCH_CELLS", 80_000)
    assert resample(truth, [first], fold_of=fold_of)[0].micro == pytest.approx(expected)
    ratios = resample_ratios(1.0 * hits[:, None], labels[:, None], np.arange(400), fold_of, 0)
    assert ratios[0] == pytest.approx(expected)


def test_copies_of_a_text_add_no_certainty(case):
    truth, first, _ = case
    copies = np.repeat(np.arange(400), 9)
    (once,) = resample(truth, [first])
    (grouped,) = resample(truth[copies], [first[copies]], copies)
    (ungrouped,) = resample(truth[copies], [first[copies]])
    assert grouped.micro.std() == pytest.approx(once.micro.std(), rel=0.1)
    assert ungrouped.micro.std() == pytest.approx(once.micro.std() / 3, rel=0.1)


def test_a_class_that_a_resample_misses_is_not_a_zero():
    truth = np.eye(2, dtype=bool)[[0] * 30 + [1]]
    (perfect,) = resample(truth, [truth])
    assert np.isnan(perfect.classes[:, 1]).mean() == pytest.approx((30 / 31) ** 31, abs=0.05)
    assert (perfect.macro == 1).all()


@pytest.mark.parametrize(
    ("errors", "tries", "examples", "verdict"),
    [
        (1.5, 1, 50, Verdict.NOISE),
        (2.5, 1, 50, Verdict.CLEAR),
        (-2.5, 1, 50, Verdict.CLEAR),
        (2.5, 100, 50, Verdict.DOUBTFUL),  # a two-sided 0.05 / 100 lies at 3.73, with 49 degrees
        (3.7, 100, 50, Verdict.DOUBTFUL),
        (3.8, 100, 50, Verdict.CLEAR),
        (9.0, 1, 9, Verdict.UNTESTED),
    ],
)
def test_verdict_follows_the_t_table(errors, tries, examples, verdict):
    resampled = np.array(NormalDist(errors / 100, 0.01).quantiles(1000))
    own = Sampled(np.array([errors / 100]), resampled, examples, 0)
    assert own.over(Sampled(np.zeros(1), 0 * resampled, examples, 0), tries).verdict == verdict


def test_benjamini_and_hochbergs_procedure_on_paper():
    """Of four tests, the sorted p-values are held against 0.0125, 0.025, 0.0375 and 0.05."""
    gains = [Gain(1, 1, 1, p, Verdict.CLEAR) for p in (0.045, 0.02, 0.015)]
    gains += [Gain(1, -1, 1, 0.5, Verdict.NOISE), *[Gain.untested(1)] * 9]
    assert [gain.verdict.name[0] for gain in control_false_discoveries(gains)[:5]] == list("DCCNU")
