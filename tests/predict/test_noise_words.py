"""Which function words stay among the words behind a label."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from conceptbag.predict.explanation import driving_words
from conceptbag.predict.noise_words import _NEGATIONS
from conceptbag.text.language.function_words import FUNCTION_WORDS


def explained(language, weights, bias=0):
    """For a model of one class, whose log odds are the sum of the words' weights."""

    def log_odds(texts, *_):
        return np.array([[bias + sum(map(weights.get, text.split()))] for text in texts])

    model = SimpleNamespace(
        scorer=SimpleNamespace(language=language, evidence=log_odds),
        excerpt=lambda text, _: text,
        embed=lambda *_: None,
        score=lambda texts, _: (log_odds(texts), None),
        between_0_and_1=expit,
    )
    return [word for word, _ in driving_words(model, " ".join(weights), 0, 5)]


@pytest.mark.parametrize(
    ("language", "weights", "words"),
    [
        ("english", {"the": 2, "card": 3, "not": 1, "my": 0.5}, ["card", "not"]),
        ("english", {"thanks": 3, "didn't": 2, "best": 1, "it": 1}, ["thanks", "didn't", "best"]),
        ("english", {"where": 3, "is": 2, "Oslo": 1}, ["where", "oslo"]),
        ("english", {"the": 0.2, "card": 0.1}, ["card"]),
        ("german", {"die": 2, "Straße": 3, "nicht": 1}, ["straße", "nicht"]),
        ("russian", {"это": 2, "не": 1, "работает": 3}, ["работает", "не"]),
        ("none", {"the": 2, "card": 3}, ["card", "the"]),
    ],
)
def test_a_function_word_stays_only_if_it_negates_or_decides(language, weights, words):
    assert explained(language, weights) == words


def test_no_function_word_speaks_for_an_unlikely_class():
    assert explained("english", {"the": 2, "card": 1}, bias=-5) == ["card"]


def test_each_stop_list_has_its_negations_named():
    for language, words in FUNCTION_WORDS.items():
        assert set(_NEGATIONS[language].split()) <= set(words.split())
