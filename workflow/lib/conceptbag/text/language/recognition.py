"""Which language a corpus is in, and so which stemmer and stop list suit it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from conceptbag.corpora.vocabularies.language_codes import ISO_CODES, language_code
from conceptbag.text.language.writing import evenly_spread

MIXED = "mul"  # ISO 639's code for several languages

_TEXTS, _CHARACTERS = 200, 500  # the sample, and how much of each is read
_LEAST_CHARACTERS = 100  # in all
_SURE, _SURE_OF_ALL = 0.5, 0.9  # probabilities: for one text, and for the texts joined
_ENOUGH_SURE = 1 / 3  # of the texts
_NO_LANGUAGE = "zxx"
_VARIETIES = {"ary": "ar", "arz": "ar", "pcm": "en", "wuu": "zh", "yue": "zh"}
_WITH_STEMMER = {code: language for language, code in ISO_CODES.items()}


def recognise(texts: Sequence[str]) -> str | None:
    """The ISO 639 code of most texts' language, MIXED if none has most, or None if unclear."""
    openings = (texts[row][:_CHARACTERS].strip() for row in evenly_spread(len(texts), _TEXTS))
    sample = list(dict.fromkeys(filter(None, openings)))
    if sum(map(len, sample)) < _LEAST_CHARACTERS:
        return None
    guesses = list(map(_guess, sample))
    sure = Counter(code for code, chance in guesses if chance > _SURE and code != _NO_LANGUAGE)
    if sure.total() >= _ENOUGH_SURE * len(sample):
        code, count = sure.most_common(1)[0]
        return code if 2 * count > sure.total() else MIXED
    # A text of a word or two tells little, but many of them together do.
    code, chance = _guess(" ".join(sample))
    likeliest = Counter(own for own, _ in guesses).most_common(1)[0][0]
    return code if chance > _SURE_OF_ALL and code == likeliest != _NO_LANGUAGE else None


def language_setting(code: str | None) -> str:
    """The `language` setting for a code from `recognise`: "none" if it has no stemmer."""
    return _WITH_STEMMER.get(code or "", "none")


def language_chances(text: str) -> dict[str, float]:
    """The probability of every language that can be recognised, in the order of their codes."""
    return dict(sorted(_identifier().rank(text)))


def _guess(text: str) -> tuple[str, float]:
    code, chance = _identifier().classify(text)
    return language_code(_VARIETIES.get(code, code)), chance


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
