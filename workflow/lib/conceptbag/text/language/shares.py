"""How much of one text is in each of some languages."""

from collections.abc import Sequence

import numpy as np

from conceptbag.corpora.vocabularies.language_codes import language_code
from conceptbag.errors import ConfigError
from conceptbag.text.language.recognition import language_chances

_CHARACTERS, _MOST_PIECES = 200, 50  # a long text is judged by pieces that are evenly spread


def language_shares(text: str, candidates: Sequence[str]) -> dict[str | None, float]:
    """The largest first, and with a sum of one. None stands for all other languages."""
    known = list(language_chances(""))
    own = [_is_language(known, candidate) for candidate in dict.fromkeys(candidates)]
    others = ~np.any(own, axis=0)
    # Before any text is read, all other languages together are as likely as one candidate.
    priors = np.array([*own, others / others.sum()])
    starts = range(0, len(text), max(_CHARACTERS, len(text) // _MOST_PIECES))
    totals = np.zeros(len(priors))
    for piece in (text[start : start + _CHARACTERS] for start in starts):
        chances = priors @ list(language_chances(piece).values())
        totals += sum(map(str.isalpha, piece)) * chances / chances.sum()
    totals[-1] += not totals.any()  # a text with no letters is in none of them
    shares = zip([*dict.fromkeys(candidates), None], totals / totals.sum(), strict=True)
    return {code: round(float(share), 4) for code, share in sorted(shares, key=lambda s: -s[1])}


def _is_language(known: list[str], candidate: str) -> list[bool]:
    """Which of the identifier's languages the candidate stands for."""
    if candidate.lower() in known:
        return [code == candidate.lower() for code in known]
    # The identifier's Norwegian is Bokmål, and it has a code of its own for Nynorsk.
    found = [code == language_code(candidate) for code in known]
    if not any(found):
        raise ConfigError(f'"{candidate}" cannot be detected. Use: {", ".join(known)}.')
    return found
