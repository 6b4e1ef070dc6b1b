"""What a model was trained on, and by which release. It holds no text and no time."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.artifacts import Artifact
from conceptbag.text.grouping.passages import Passages
from conceptbag.text.masking import masked


class DataSource(NamedTuple):
    name: str  # a file's name without its folder, or a corpus's name in a config
    sha256: str  # of the documents as they were read


@dataclass(frozen=True)
class Origin(Artifact):
    text_hashes: NDArray[np.uint64]  # of the labelled training texts, in their order
    class_sizes: Integers  # training documents of each of the model's classes
    source: str | None  # None if the texts were given in Python
    sha256: str | None
    version: str  # of conceptbag
    passages: Passages | None  # blurred. A model without them has hashes of unmasked texts.

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        labels: Matrix,
        passages: Passages | None,
        source: DataSource | None,
    ) -> Self:
        """`labels` is texts by the model's classes."""
        sizes, hashes = np.asarray(labels.sum(axis=0), np.int64), text_hashes(map(masked, texts))
        name, sha256 = source or (None, None)
        return cls(
            hashes, sizes, name, sha256, version("conceptbag"), passages and passages.blurred()
        )

    def was_trained_on(self, texts: Sequence[str]) -> Booleans:
        """Whether each text is a training text, a near-copy of one, or a reply that quotes one."""
        if self.passages is None:
            return np.isin(text_hashes(texts), self.text_hashes)
        is_same = np.isin(text_hashes(map(masked, texts)), self.text_hashes)
        return is_same | self.passages.has_near_copy_of(texts)


def text_hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    """64 bits for each text, whatever its letter case, spacing and Unicode form.

    Saved models hold these, so another way to hash needs another format version.
    """
    digests = (hashlib.blake2b(_plain(text), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _plain(text: str) -> bytes:
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return " ".join(words).encode(errors="surrogatepass")
