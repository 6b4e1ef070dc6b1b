"""A training part owes nothing to its test part."""

import numpy as np
import pytest

from conceptbag.corpora.corpus import Corpus
from conceptbag.settings.study import EvaluationSettings, Preprocessing
from conceptbag.splitting.folds import make_folds
from conceptbag.splitting.parting import Parting, size_of
from conceptbag.splitting.related import related_in_study
from conceptbag.text.tokenize_corpus import tokenize_corpus
from invented import WORDS, make_corpus

TEXTS, LABELS = make_corpus({"a": 45, "b": 45})
ORDER = np.random.default_rng(0).permutation(90).tolist()
TEXTS, LABELS = [TEXTS[row] for row in ORDER], [LABELS[row] for row in ORDER]
UNHEARD_OF = " ".join(WORDS[-20:])


def first_fold(path, evaluation, texts=TEXTS, labels=LABELS):
    """The training part's bytes, and the rows of the test part."""
    ids = list(map(str, range(90)))
    splits, dates = ["train"] * 60 + ["test"] * 30, [f"{1900 + row}" for row in range(90)]
    splits = splits if evaluation.split == "given" else [None] * 90
    corpus = Corpus(ids, [""] * 90, texts, labels, splits, [], "", dates=dates)
    preprocessing = Preprocessing("none")
    tokens = tokenize_corpus(corpus, preprocessing)[0]
    folds = make_folds(tokens, evaluation, 0, related_in_study(corpus, tokens, evaluation))
    parting = Parting(tokens, folds, evaluation, 0, [corpus])
    part = parting.training_part("0", preprocessing)
    part.save(path, size_of(part))
    return path.read_bytes(), parting.test_part("0").documents.rows.tolist()


def with_row(values, row, value):
    return [*values[:row], value, *values[row + 1 :]]


@pytest.mark.parametrize("split", ["given", "time"])
@pytest.mark.parametrize("text", [UNHEARD_OF, "", TEXTS[0], " ".join(TEXTS[:3])], ids=len)
def test_whatever_becomes_of_a_test_text_and_its_label(tmp_path, split, text):
    evaluation = EvaluationSettings(split, folds=2)
    before, tested = first_fold(tmp_path / "part.npz", evaluation)
    changed = with_row(TEXTS, tested[0], text), with_row(LABELS, tested[0], ["new"])
    assert first_fold(tmp_path / "part.npz", evaluation, *changed) == (before, tested)


@pytest.mark.parametrize("split", ["folds", "holdout"])
def test_a_test_text_of_rare_words_does_not_lower_min_documents(tmp_path, split):
    evaluation = EvaluationSettings(split)
    before, tested = first_fold(tmp_path / "part.npz", evaluation)
    texts = with_row(TEXTS, tested[0], UNHEARD_OF)
    assert first_fold(tmp_path / "part.npz", evaluation, texts) == (before, tested)
    # A training text does change it, so the comparison can fail.
    texts = with_row(TEXTS, min(set(range(90)) - set(tested)), UNHEARD_OF)
    assert first_fold(tmp_path / "part.npz", evaluation, texts)[0] != before
