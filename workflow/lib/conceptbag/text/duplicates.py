"""Which texts are the same, so that they can be kept on one side of every split."""

import hashlib
from collections.abc import Iterable

import numpy as np

from conceptbag.matrices import Integers


def text_groups(texts: Iterable[str]) -> Integers:
    """A number for each text, shared by those that differ only in letter case and blanks."""
    numbers: dict[bytes, int] = {}
    plain = (" ".join(text.casefold().split()).encode(errors="replace") for text in texts)
    keys = (hashlib.blake2b(text, digest_size=12).digest() for text in plain)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
