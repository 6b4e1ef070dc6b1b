"""A fitted representation as one function of raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.artifacts import Artifact, Record
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.weighting import tf_idf
from conceptbag.settings.representation import Representation, Terms
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.hashing import Hashes, check_hashes, term_hashes
from conceptbag.text.term_index import TermIndex
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class TextMap(Artifact):
    tokenizer: Record
    word_ngrams: int
    char_ngrams: str | None
    hashes: Hashes  # of each column's term
    idf: Floats | None  # None if the features are made from raw counts
    feature_map: Record
    vocabulary: Sequence[str] = ()  # the terms as text, which its record leaves out

    def __post_init__(self) -> None:
        check_hashes(self.hashes)

    @classmethod
    def of(
        cls, tokenizer: Record, bag: Bag, representation: Representation, feature_map: Record
    ) -> "TextMap":
        terms, idf = representation.terms, None if representation.weighting == "counts" else bag.idf
        in_use = (terms.word_ngrams, terms.char_ngrams, term_hashes(bag.vocabulary, terms))
        return cls(tokenizer, *in_use, idf, feature_map, bag.vocabulary)

    def record(self) -> Record:
        return {key: value for key, value in super().record().items() if key != "vocabulary"}

    @cached_property
    def _lookups(self) -> tuple[ChunkReader, TermIndex]:
        tokenizer, terms = Tokenizer(**self.tokenizer), Terms(self.word_ngrams, self.char_ngrams)
        return ChunkReader(tokenizer, tokenizer.mask), TermIndex(self.hashes, terms)

    def counts(self, texts: Sequence[str]) -> Matrix:
        read, index = self._lookups
        return index.counts(read(texts)).sorted_indices()

    def __getstate__(self) -> Record:
        return super().record()

    def features(self, counts: Matrix) -> Matrix:
        return FeatureMap(**self.feature_map)(
            counts if self.idf is None else tf_idf(counts, self.idf)
        )
