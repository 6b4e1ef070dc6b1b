"""A fitted representation as one function of raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.artifacts import Artifact, Record
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.kinds.of_terms import OfTerms
from conceptbag.represent.steps import Fitted
from conceptbag.represent.weighting import tf_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import ChunkReader, term_reader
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
    def of(cls, representation: OfTerms, fitted: Fitted) -> "TextMap":
        bag, terms = fitted[representation.bag], representation.terms
        return cls(
            tokenizer=fitted.part.tokenizer,
            word_ngrams=terms.word_ngrams,
            char_ngrams=terms.char_ngrams,
            hashes=term_hashes(bag.vocabulary, terms),
            idf=None if representation.bag_weights == "counts" else bag.idf,
            feature_map=fitted[representation].feature_map,
            vocabulary=bag.vocabulary,
        )

    def record(self) -> Record:
        return {key: value for key, value in super().record().items() if key != "vocabulary"}

    @cached_property
    def _lookups(self) -> tuple[ChunkReader, TermIndex]:
        tokenizer, terms = Tokenizer(**self.tokenizer), Terms(self.word_ngrams, self.char_ngrams)
        return term_reader(tokenizer), TermIndex(self.hashes, terms)

    def counts(self, texts: Sequence[str]) -> Matrix:
        read, index = self._lookups
        return index.counts(read(texts)).sorted_indices()

    def features(self, counts: Matrix) -> Matrix:
        return FeatureMap(**self.feature_map)(
            counts if self.idf is None else tf_idf(counts, self.idf)
        )
