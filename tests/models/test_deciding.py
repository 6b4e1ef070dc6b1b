"""Cuts that hold a precision, and texts that are unlike the labelled ones."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import binom

from conceptbag import AutoClassifier
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.errors import ConfigError, ModelError
from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.models import familiarity
from conceptbag.models.answers import Answers
from conceptbag.models.deciding import Decider, coverage, decide
from conceptbag.models.fitting import fit_auto
from conceptbag.models.precision import MarkedAnswers
from conceptbag.models.profiles import Profiles, TextTerms
from conceptbag.models.saved_form import load_model, save_model
from conceptbag.splits import classes_of, sparse_labels
from invented import WORDS, class_words, make_corpus

ONE, SEVERAL = DecisionRule(np.zeros(2), True, True), DecisionRule(np.full(2, 0.3))
OLD_MODELS = Path(__file__).parents[1] / "auto"
SIZES = dict.fromkeys("abc", 50)
# Each has a word that tells a class, so its probability is high.
STRAYS = [" ".join([*class_words(n % 3)[:3], *WORDS[500 + n : 530 + n]]) for n in range(40)]


def marked(scores, labels, rule=ONE, calibrated=True, groups=None):
    held_out = HeldOutScores.of(np.arange(len(scores)), scores, np.array(labels, bool), groups)
    return MarkedAnswers.of(held_out, rule, calibrated)


def one_label(sureness, is_right, **options):
    is_right = np.array(is_right, bool)
    return marked(np.c_[sureness, 1 - sureness], np.c_[is_right, ~is_right], **options)


def fit(texts, labels, **options):
    classes = classes_of(labels)
    return fit_auto(texts, sparse_labels(labels, classes), classes, **options)


@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
def test_the_cut_is_the_lowest_that_a_binomial_test_allows(target):
    rng = np.random.default_rng(0)
    sureness = (1 - 0.5 * rng.random(600) ** 2).round(2).astype(np.float32)  # with ties
    is_right = rng.random(600) < sureness
    passing = [
        cut
        for cut in np.unique(sureness)
        if binom.sf(is_right[sureness >= cut].sum() - 1, (sureness >= cut).sum(), target) <= 0.1
    ]
    answers, accepted = one_label(sureness, is_right, groups=np.arange(600)), sureness >= passing[0]
    assert answers.cuts(target).labelled == passing[0]
    expected = (target, accepted.mean(), is_right[accepted].mean())
    assert answers.coverage(target) == pytest.approx(expected)


def test_few_texts_show_no_high_precision_however_often_they_are_repeated():
    def accepted(sureness, **options):
        return one_label(sureness, [True] * len(sureness), **options).coverage(0.95).accepted

    assert 0.95**45 < 0.1 < 0.95**44
    assert accepted(np.linspace(0.9, 1, 45)) == 1
    assert accepted(np.linspace(0.9, 1, 44)) == 0
    assert accepted(np.linspace(0.9, 1, 44).repeat(10)) == 0
    assert accepted(np.linspace(0.9, 1, 440), groups=np.arange(440) % 44) == 0


def test_with_several_labels_a_doubtful_one_holds_the_text_back():
    """100 texts each: one sure label; that and a wrong one; none, rightly; none, wrongly."""
    scores = np.repeat([[0.9, 0.1], [0.9, 0.5], [0.01, 0.0], [0.25, 0.0]], 100, axis=0)
    labels = np.repeat([[1, 0], [1, 0], [0, 0], [1, 0]], 100, axis=0)
    answers = marked(scores, labels, SEVERAL, groups=np.arange(400))
    cuts = answers.cuts(0.9)
    assert cuts.label == pytest.approx(0.9)
    assert cuts.accepts(answers.answers)[::100].tolist() == [True, False, True, False]
    assert answers.coverage(0.9) == (0.9, 0.5, 1)


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_margins_count_from_the_rival_or_the_threshold(form):
    scores = form([[2.0, 1.5], [-0.25, -1.25]])
    assert Answers.of(scores, ONE, False).sureness.tolist() == [0.5, 1]
    tuned = DecisionRule(np.array([1.75, -1.0]))
    assert Answers.of(scores, tuned, False).sureness.tolist() == [0.25, 0.25]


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
        assert "earlier format" in Decider(model, 0.5).notes()[-1]
        assert decide(model, [""], 0.5)[0].reason == "unfamiliar"
    for precision in (0, 1, 95, float("nan")):
        with pytest.raises(ConfigError, match="above 0 and below 1"):
            Decider(model, precision)
