"""The bag of words: a document as its terms."""

from dataclasses import dataclass

from conceptbag.arrays.matrices import Matrix
from conceptbag.represent.kinds.of_terms import Weighting
from conceptbag.represent.kinds.reducible import OF_THE_SLIDES, Reducible
from conceptbag.represent.representation import Footprint
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import Size


@dataclass(frozen=True)
class Words(Reducible):
    """A bag of words: a text is its weighted terms."""

    idea = "counts the words in a text, and learns which speak for each class"

    kind: str = "bow"

    def factors(self, fitted: Fitted) -> list[Matrix]:
        return []

    @property
    def usual_weighting(self) -> Weighting:
        """The slides select among raw counts."""
        return "counts" if self.reduce in OF_THE_SLIDES else "tf-idf"

    @property
    def whole_name(self) -> str:
        return self.bag.name

    @property
    def whole_description(self) -> str:
        if self.char_ngrams:
            return f"bag of character {self.char_ngrams}-grams"
        return "bag of words" + f" and phrases of up to {self.word_ngrams}" * (self.word_ngrams > 1)

    def whole_columns(self, size: Size) -> float:
        return size.terms

    def footprint(self, size: Size) -> Footprint:
        own = super().footprint(size)
        if self.projects:
            return own
        return own._replace(features_bytes=self.bag.stored_bytes(size), is_sparse=True)
