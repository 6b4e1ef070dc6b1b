"""The bag of concepts: a document as the sum of its terms' concept vectors (Täckström 2005)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from annotated_types import Interval

from conceptbag.arrays.matrices import Matrix, scale_rows
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import ConceptStep
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.representation import BATCH_BYTES, USUAL_DIMENSIONS, Footprint
from conceptbag.represent.steps import Fitted, Need
from conceptbag.represent.stored import WordTable, short_name
from conceptbag.settings.terms import Terms
from conceptbag.splitting.parts import Size

_CONTEXTS = {
    "dor": "the documents that a word is in (DOR)",
    "tcor-doc": "the words that share a document (TCOR-DOC)",
    "tcor-sw": "the words in a sliding window (TCOR-SW)",
}


@dataclass(frozen=True)
class SummedConcepts(Reducible):
    idea = "sees a text as the contexts that its words come in, so related words count alike"

    kind: str = "boc"
    context: Literal["dor", "tcor-doc", "tcor-sw", "pretrained"] = "dor"
    window: Annotated[int, Interval(ge=1, le=50)] = ConceptStep.window
    prebuild: bool = False
    unit_concepts: bool = True
    method: Literal["batches", "one-shot", "indexing"] = "batches"
    model: str | None = None
    alias: str | None = None

    def factors(self, fitted: Fitted) -> list[Matrix]:
        concepts = fitted[self.concepts]
        first, *rest = concepts.factors
        return [scale_rows(first, concepts.unit_scale) if self.unit_concepts else first, *rest]

    @property
    def bag(self) -> BagStep:
        return BagStep(self.terms, self.prebuild)

    @property
    def concepts(self) -> ConceptStep:
        return ConceptStep(self.bag, self.context, self.window, self.word_table)

    @property
    def word_table(self) -> WordTable | None:
        """That of a pretrained context."""
        if self.context != "pretrained" or not self.model:
            return None
        return WordTable(self.model, short_name(self.model, self.alias))

    @property
    def whole_needs(self) -> Sequence[Need[Any]]:
        return [self.bag, self.concepts]

    def keys_in_use(self) -> set[str]:
        has_effect = {
            "window": self.context == "tcor-sw",
            "method": self.reduce == "random",
            **dict.fromkeys(("model", "alias"), self.context == "pretrained"),
        }
        return {key for key in super().keys_in_use() if has_effect.get(key, True)}

    def resolved(self) -> Self:
        if self.context == "pretrained" and not self.model:
            raise ValueError(
                "the pretrained context needs model: a file of word vectors, or an encoder's name"
            )
        if self.context == "tcor-sw" and self.terms != Terms():
            raise ValueError("tcor-sw slides over single words, so it takes no n-grams")
        if self.context == "pretrained" and self.terms != Terms():
            raise ValueError("pretrained vectors belong to single words, so they take no n-grams")
        return super().resolved()

    @property
    def whole_name(self) -> str:
        return self.concepts.name + ("" if self.unit_concepts else "-raw")

    @property
    def method_suffix(self) -> str:
        return self.unless_default("method", "-")

    @property
    def whole_description(self) -> str:
        table = self.word_table
        context = (
            f"the pretrained word vectors of {table.alias}" if table else _CONTEXTS[self.context]
        )
        return f"{'pre-built ' if self.prebuild else ''}concepts from {context}"

    def whole_columns(self, size: Size) -> float:
        documents = size.training + self.prebuild * size.unlabelled
        return {"dor": documents, "pretrained": USUAL_DIMENSIONS}.get(self.context, size.terms)

    def footprint(self, size: Size) -> Footprint:
        own = super().footprint(size)
        vectors = 4 * size.terms * USUAL_DIMENSIONS * (self.context == "pretrained")
        return own._replace(
            shared_bytes=own.shared_bytes + vectors,
            # A term has several spellings, each with a pretrained vector.
            working_bytes=own.working_bytes + BATCH_BYTES + 8 * vectors,
        )

    def check_size(self, size: Size) -> None:
        super().check_size(size)
        if (self.context, self.reduce) == ("dor", "none"):  # its columns are known already
            self.check_dense(size.documents, round(self.whole_columns(size)))
