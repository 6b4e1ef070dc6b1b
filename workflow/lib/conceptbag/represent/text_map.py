"""A fitted representation as one function of raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from conceptbag.artifacts import Artifact, Record
from conceptbag.matrices import Floats, Matrix
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.weighting import tf_idf
from conceptbag.settings.representation import Representation, Terms
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.term_index import TermIndex
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class TextMap(Artifact):
    tokenizer: Record
    word_ngrams: int
    char_ngrams: str | None
    vocabulary: list[str]
    idf: Floats | None  # None if the features are made from raw counts
    feature_map: Record

    @classmethod
    def of(
        cls, tokenizer: Record, bag: Bag, representation: Representation, feature_map: Record
    ) -> "TextMap":
        terms, idf = representation.terms, None if representation.weighting == "counts" else bag.idf
        return cls(
            tokenizer, terms.word_ngrams, terms.char_ngrams, bag.vocabulary, idf, feature_map
        )

    @cached_property
    def _lookups(self) -> tuple[ChunkReader, TermIndex]:
        terms = Terms(self.word_ngrams, self.char_ngrams)
        return ChunkReader(Tokenizer(**self.tokenizer)), TermIndex(self.vocabulary, terms)

    def counts(self, texts: Sequence[str]) -> Matrix:
        read, index = self._lookups
        return index.counts(read(texts)).sorted_indices()

    def __getstate__(self) -> Record:
        return self.record()

    def features(self, counts: Matrix) -> Matrix:
        return FeatureMap(**self.feature_map)(
            counts if self.idf is None else tf_idf(counts, self.idf)
        )
