"""Alpha against Krippendorff's worked example, nltk and a jackknife."""

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask

from conceptbag.corpora.coders.votes import Votes
from conceptbag.evaluate.coders.agreement import agreement_table
from conceptbag.report.words.coders import coder_lines


def votes_of(*texts):
    """Each text is a dict of its coders' labels."""
    return [Votes(list(own), list(own.values()), "") for own in texts]


def by_nltk(texts, value=frozenset):
    answers = [(c, at, value(own)) for at, text in enumerate(texts) for c, own in text.items()]
    return AnnotationTask(answers, lambda one, other: len(one ^ other)).alpha()


def coded(count, most_labels, seed=0):
    rng = np.random.default_rng(seed)

    def labels():
        return sorted(set(map(str, rng.choice(list("aaabbcd"), rng.integers(most_labels + 1)))))

    texts = []
    for _ in range(count):
        truth, coders = labels(), rng.permutation(list("PQRS"))[: rng.integers(1, 5)].tolist()
        texts.append({coder: truth if rng.random() < 0.7 else labels() for coder in coders})
    return texts


def test_the_worked_example_with_four_observers_and_missing_values():
    """Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability", nominal data."""
    rows = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    texts = [{c: [own[at]] for c, own in rows.items() if own[at] != "."} for at in range(12)]
    whole = agreement_table(votes_of(*texts), {}).iloc[0]
    assert (whole["texts"], round(whole["alpha"], 3)) == (11, 0.743)


@pytest.mark.parametrize("most_labels", [1, 3])
def test_alphas_of_the_classes_the_coders_and_a_model_are_nltks(most_labels):
    texts, guesses = (
        coded(60, most_labels),
        [[*own.values()][0] for own in coded(60, most_labels, 1)],
    )
    held_out = {at: guesses[at] if at % 3 else [*texts[at].values()][0] for at in range(40)}
    table = agreement_table(votes_of(*texts), held_out).set_index(["class", "coder"])
    shared = [own for own in texts if len(own) > 1]
    compared = [at for at in held_out if len(texts[at]) > 1]
    pairs = [{"model": held_out[at], "coder": own} for at in compared for own in texts[at].values()]

    def whole(labels):
        return frozenset(labels or ["none"] * (most_labels == 1))

    for name in ("", *"abcd"):
        value = (lambda labels, name=name: frozenset({name} & {*labels})) if name else whole
        expected = [by_nltk(own, value) for own in (shared, [texts[at] for at in compared], pairs)]
        found = table.loc[(name, ""), ["alpha", "coders_alpha", "model_alpha"]]
        assert found.tolist() == pytest.approx(expected)
    with_p = [{"P": t["P"], "other": t[c]} for t in shared if "P" in t for c in t if c != "P"]
    assert table.loc[("", "P"), "alpha"] == pytest.approx(by_nltk(with_p, whole))


def test_the_intervals_are_as_wide_as_a_jackknifes():
    texts = [own for own in coded(400, 2) if len(own) > 1]
    counts = np.array([[sum(n in own for own in t.values()) for n in "abcd"] for t in texts])
    coders = np.array([[len(own)] for own in texts])
    disputed = counts * (coders - counts) / (coders - 1)
    sizes, total = counts.sum(axis=0) - counts, coders.sum() - coders
    observed, expected = disputed.sum(axis=0) - disputed, sizes * (total - sizes) / (total - 1)
    left_out = np.column_stack([observed.sum(axis=1) / expected.sum(axis=1), observed / expected])
    table = agreement_table(votes_of(*texts), {}).query("coder == ''").sort_values("class")
    widths = 2 * 1.96 * np.sqrt((len(texts) - 1) * left_out.var(axis=0))
    assert (table["high"] - table["low"]).tolist() == pytest.approx(widths, rel=0.03)


def test_coders_who_never_disagree_on_few_texts_still_get_an_interval():
    whole = agreement_table(votes_of(*({"P": [x], "Q": [x]} for x in "ab" * 10)), {}).iloc[0]
    assert (whole["alpha"], whole["high"]) == pytest.approx((1, 1))
    assert 0.55 < whole["low"] < 0.75  # 20 agreements leave room for 17% of disagreement


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ([{"P": ["a"]}, {"Q": ["b"]}], "No text has answers from two coders"),
        ([{"P": ["a"], "Q": ["a"]}] * 12, "undefined: all answers are the same"),
        ([{"P": ["a"], "Q": ["a"]}, {"P": ["b"], "Q": ["b"]}], "An interval takes 10"),
    ],
)
def test_what_cannot_be_measured_is_said_in_words(texts, said):
    lines = " ".join(coder_lines(agreement_table(votes_of(*texts), {0: ["b"]})))
    assert said in lines
    assert "nan" not in lines


@pytest.mark.parametrize("seed", [4, 5, 8])  # where rounding leaves the share a hair under 1
def test_a_coder_who_never_agrees_has_an_interval_below_zero(seed):
    others = np.random.default_rng(seed).choice(list("abcd"), (300, 2)).tolist()
    texts = [
        {"P": [one], "Q": [one.upper()]} | ({"R": [other]} if at % 3 else {})
        for at, (one, other) in enumerate(others)
    ]
    table = agreement_table(votes_of(*texts), {})
    never = table[table["class"].str.isupper() | (table["coder"] == "Q")]
    assert len(never) == 5 and (never["high"] < 0).all()
