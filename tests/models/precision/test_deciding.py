"""Cuts that hold a precision, and texts that are unlike the labelled ones."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from scipy.stats import binom

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.errors import ConfigError, ModelError
from conceptbag.evaluate.advice.coverage import Trial
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.precision import familiarity
from conceptbag.models.precision.answers import Answers
from conceptbag.models.precision.cuts import MarkedAnswers
from conceptbag.models.precision.deciding import Decider, coverage, decide
from conceptbag.models.precision.error_bounds import confidence_for_each_cut, texts_needed
from conceptbag.models.precision.profiles import Profiles, TextTerms
from conceptbag.models.saving.saved_form import load_model, save_model
from invented import WORDS, class_words, make_corpus

ONE, SEVERAL = DecisionRule(np.zeros(2), True, True), DecisionRule(np.full(2, 0.3))
OLD_MODELS = Path(__file__).parents[2] / "auto"
SIZES = dict.fromkeys("abc", 50)
# Each has a word that tells a class, so its probability is high.
STRAYS = [" ".join([*class_words(n % 3)[:3], *WORDS[500 + n : 530 + n]]) for n in range(40)]


def marked(scores, labels, rule=ONE, calibrated=True, groups=None):
    held_out = HeldOutScores.of(np.arange(len(scores)), scores, np.array(labels, bool), groups)
    return MarkedAnswers.of(held_out, rule, calibrated)


def one_label(sureness, is_right, truth=None, **options):
    """Answers in two classes, which by default are equally common."""
    truth = np.arange(len(sureness)) % 2 if truth is None else truth
    first = np.where(truth == np.array(is_right, bool), 1 - sureness, sureness)
    return marked(np.c_[first, 1 - first], np.c_[truth == 0, truth == 1], **options)


def fit(texts, labels, **options):
    classes = classes_of(labels)
    return fit_auto(texts, sparse_labels(labels, classes), classes, language="english", **options)


@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
def test_the_cut_is_the_lowest_that_a_binomial_test_allows(target):
    rng = np.random.default_rng(0)
    sureness = 1 - np.round(31 * rng.random(2000) ** 2) / 64  # with ties
    is_right, level = rng.random(2000) < sureness, 1 - confidence_for_each_cut(2000, target)
    passing = [
        cut
        for cut in np.unique(sureness)
        if binom.sf(is_right[sureness >= cut].sum() - 1, (sureness >= cut).sum(), target) <= level
    ]
    answers, accepted = (
        one_label(sureness, is_right, groups=np.arange(2000)),
        sureness >= passing[0],
    )
    assert answers.cuts(target).labelled == passing[0]
    expected = (target, accepted.mean(), is_right[accepted].mean())
    assert answers.coverage(target) == pytest.approx(expected)


@pytest.mark.parametrize("target", [0.8, 0.95, 0.99])
@pytest.mark.parametrize("texts", [50, 300, 2000, 15_000])
def test_the_stated_confidence_holds_over_all_cuts(target, texts):
    """The exact chance that some cut passes, when every answer is right just that often."""
    level = 1 - confidence_for_each_cut(texts, target)
    passing = binom.ppf(level, np.arange(1, texts + 1), 1 - target).astype(int)
    errors, passed = np.eye(1, passing[-1] + 2)[0], 0
    for fewer_than in passing:
        errors = errors * target + np.append(0, errors[:-1]) * (1 - target)
        passed += errors[:fewer_than].sum()
        errors[:fewer_than] = 0
    assert passed <= 0.1
    assert passed > 0.05 or texts < 2 * texts_needed(target)


def rare_and_common(common, rare, seed):
    """Probabilities that are right for a mix of 1,000 and 75."""
    truth = np.repeat([0, 1], [common, rare])
    evidence = np.random.default_rng(seed).normal(3 * truth - 1.5)
    of_rare = expit(3 * evidence + np.log(75 / 1000))
    return np.c_[1 - of_rare, of_rare], np.c_[truth == 0, truth == 1]


def test_the_precision_holds_when_a_rare_class_becomes_common():
    scores, truth = rare_and_common(3000, 2000, 99)
    found = []
    for seed in range(20):
        trained = marked(*rare_and_common(1000, 75, seed), groups=np.arange(1075))
        rows = np.arange(len(scores))
        trial = Trial.of(trained, ONE, True, scores, csr_array(truth), None, rows, rows)
        accepted = trial.tested.accepted(trained.cuts(0.95))
        is_wrong = accepted & ~truth[rows, scores.argmax(axis=1)]
        lost = is_wrong[3000:].mean()
        found.append((accepted.mean(), is_wrong.sum() / max(1, accepted.sum()), lost))
        assert trial.by_class(0.95)["accepted_as_other"][1] == is_wrong[3000:].sum()
    accepted, wrong, lost = np.transpose(found)
    assert (scores.argmax(axis=1) != truth.argmax(axis=1)).mean() > 0.1  # all that it would accept
    assert np.median(accepted) > 0.5
    assert np.quantile(wrong, 0.8) <= 0.05
    assert wrong.max() < 0.07 and lost.max() < 0.1


@pytest.mark.parametrize("rare", [0, 3, 8])
def test_a_few_texts_of_the_only_other_class_show_no_precision(rare):
    truth = (np.arange(300) < rare).astype(int)
    answers = one_label(np.linspace(0.9, 1, 300), truth == 0, truth, groups=np.arange(300))
    assert answers.accepted(answers.cuts(0.95, if_even=False)).sum() > 250
    assert answers.coverage(0.95).accepted == 0


def test_a_stray_class_among_others_does_not_decide_the_cut():
    truth, given = np.append([2, 2], np.arange(298) % 2), np.arange(300) % 2
    rule, scores = DecisionRule(np.zeros(3), True, True), 0.99 * np.eye(3)[given]
    answers = marked(scores, np.eye(3)[truth], rule, groups=np.arange(300))
    assert answers.coverage(0.95).accepted == 1


def test_a_class_that_is_clearly_under_the_target_gets_a_cut_of_its_own():
    """Nine classes are always right. The tenth is right at 0.95, and half the time at 0.85."""
    given, sureness = np.arange(2000) % 10, np.repeat([0.95, 0.85], 1000)
    truth = np.where((given == 9) & (sureness < 0.9), np.arange(2000) // 10 % 18, given).clip(max=9)
    scores = np.eye(10)[given] * sureness[:, None]
    rule = DecisionRule(np.zeros(10), True, True)
    answers = marked(scores, np.eye(10)[truth], rule, groups=np.arange(2000))
    assert (truth == given).mean() > 0.97
    accepted = answers.accepted(answers.cuts(0.95))
    assert accepted.tolist() == ((given < 9) | (sureness > 0.9)).tolist()


def test_few_texts_show_no_high_precision_however_often_they_are_repeated():
    def accepted(sureness, **options):
        truth = np.unique(sureness, return_inverse=True)[1] % 2
        return one_label(sureness, [True] * len(sureness), truth, **options).coverage(0.95).accepted

    assert 0.95**45 < 0.1 < 0.95**44
    assert accepted(np.linspace(0.9, 1, 45)) == 1
    assert accepted(np.linspace(0.9, 1, 44)) == 0
    assert accepted(np.linspace(0.9, 1, 44).repeat(10), groups=np.arange(44).repeat(10)) == 0
    assert accepted(np.linspace(0.9, 1, 440), groups=np.arange(440) % 44) == 0


def test_with_several_labels_a_doubtful_one_holds_the_text_back():
    """100 texts each: one sure label; that and a wrong one; none, rightly; none, wrongly."""
    scores = np.repeat([[0.9, 0.1], [0.9, 0.5], [0.01, 0.0], [0.25, 0.0]], 100, axis=0)
    labels = np.repeat([[1, 0], [1, 0], [0, 0], [1, 0]], 100, axis=0)
    answers = marked(scores, labels, SEVERAL, groups=np.arange(400))
    cuts = answers.cuts(0.9)
    assert cuts.labels == pytest.approx([0.9, 0.9])
    assert cuts.accepts(answers.answers)[::100].tolist() == [True, False, True, False]
    assert answers.coverage(0.9) == (0.9, 0.5, 1)


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_margins_count_from_the_rival_or_the_threshold(form):
    scores = form([[2.0, 1.5], [-0.25, -1.25]])
    assert Answers.of(scores, ONE, False, np.ones(3)).sureness.tolist() == [0.5, 1]
    tuned = DecisionRule(np.array([1.75, -1.0]))
    assert Answers.of(scores, tuned, False, np.ones(3)).sureness.tolist() == [0.25, 0.25]


def test_likeness_is_the_cosine_and_cover_worked_out_on_paper():
    labels = csr_array(np.eye(2, dtype=bool))
    profiles = Profiles.fit(TextTerms.of(["a b", "C"]), labels, np.eye(2, dtype=np.float32))
    signs = profiles.likeness(TextTerms.of(["A z"]), np.array([[0]]), np.array([[0.6, 0.8]]))
    seen, unseen = np.log(3 / 1.5), np.log(3 / 0.5)  # a, b and "a b"; z and "a z"
    cosine = seen / np.sqrt(3 * (seen**2 + 2 * unseen**2))
    cover = seen / 1.5 / (seen + 2 * unseen)
    assert signs[0] == pytest.approx([np.log(cosine + 0.02), np.log(cover + 0.02), 0.6], 1e-5)


@pytest.mark.parametrize("options", [{}, {"ranks": True}, {"unlabelled": Unlabelled(STRAYS * 3)}])
def test_off_topic_texts_are_unfamiliar_and_others_hold_the_precision(options, tmp_path):
    save_model(tmp_path, fit(*make_corpus(SIZES), **options))
    model = load_model(tmp_path)[0]
    texts, labels = make_corpus(SIZES, seed=1)
    decisions = zip(decide(model, texts, 0.9), labels, strict=True)
    is_right = [each.labels == own for each, own in decisions if each.decision == "accept"]
    assert len(is_right) > 0.8 * len(texts)
    assert np.mean(is_right) >= 0.9
    assert {each.reason for each in decide(model, STRAYS, 0.9)} == {"unfamiliar"}
    assert AutoClassifier.load(tmp_path).decide(STRAYS[:1], 0.9)[0][1:] == ("review", "unfamiliar")
    low, high = coverage(model, [0.9, 0.999])
    assert (low.accepted, high.accepted) == (pytest.approx(0.95, abs=0.03), 0)


def test_the_share_that_is_accepted_is_within_the_range_foretold():
    texts = make_corpus(dict.fromkeys("abc", 150), seed=99, signal=0.12)[0]
    for seed in range(3):
        model = fit(*make_corpus(SIZES, seed, signal=0.12), members=["words"])
        low, high = map(
            int, re.search(r"from (\d+)% to (\d+)%", Decider(model, 0.9).notes()[0]).groups()
        )
        accepted = np.mean([each.decision == "accept" for each in decide(model, texts, 0.9)])
        assert low <= 100 * accepted <= high < low + 30


def test_labels_that_are_mere_chance_hold_no_precision():
    texts, labels = make_corpus(dict.fromkeys("abcdefghij", 8), signal=0)
    model = fit(texts, labels, members=["words"])
    assert "cannot be had" in Decider(model, 0.5).notes()[0]
    assert {each.decision for each in decide(model, texts, 0.5)} == {"review"}
    broken = replace(model.familiarity, held_out=model.familiarity.held_out[1:])
    assert not broken.fits(10, model.held_out)


def test_profiles_of_a_large_corpus_are_drawn_with_small_classes_favoured(monkeypatch):
    labels = sparse_labels([["a"]] * 400 + [["b"]] * 16, ["a", "b"])
    monkeypatch.setattr(familiarity, "_MOST_TERMS", 48)
    assert familiarity._affordable(labels, ["four"] * 416).sum(axis=0).tolist() == [40, 8]


@pytest.mark.parametrize("kind", ["auto", "candidate"])
def test_models_of_earlier_formats(kind):
    with pytest.raises(ModelError, match="Train it again"):
        Decider(load_model(OLD_MODELS / "version-1" / kind)[0], 0.9)
    for version in (2, 3):
        model = load_model(OLD_MODELS / f"version-{version}" / kind)[0]
        assert "train it again" in Decider(model, 0.5).notes()[-1]
        assert decide(model, [""], 0.5)[0].reason == "unfamiliar"
    for precision in (0, 1, 95, float("nan")):
        with pytest.raises(ConfigError, match="above 0 and below 1"):
            Decider(model, precision)
