"""The bag of concepts: a document as its terms' concept vectors, pooled (Täckström 2005)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from annotated_types import Interval

from conceptbag.arrays.matrices import Matrix, check_dense_size, scale_rows
from conceptbag.limits import MAX_DENSE_BYTES
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import ConceptStep
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.reducible import OF_OCCURRENCES, Reducible
from conceptbag.represent.representation import BATCH_BYTES, USUAL_DIMENSIONS, Footprint
from conceptbag.represent.residuals import residuals_by_cluster
from conceptbag.represent.steps import Fitted, Need
from conceptbag.represent.stored import WordTable, short_name
from conceptbag.represent.thesaurus import MOST_ENTRIES_A_TERM
from conceptbag.settings.terms import Terms
from conceptbag.splitting.parts import Size

_CONTEXTS = {
    "dor": "the documents that a word is in (DOR)",
    "tcor-doc": "the words that share a document (TCOR-DOC)",
    "tcor-sw": "the words in a sliding window (TCOR-SW)",
    "vocabulary": "the names and the tree of the vocabulary",
}


@dataclass(frozen=True)
class SummedConcepts(Reducible):
    """A bag of concepts: a text is the sum of its terms' concept vectors."""

    idea = "sees a text as the contexts that its words come in, so related words count alike"

    kind: str = "boc"
    context: Literal["dor", "tcor-doc", "tcor-sw", "pretrained", "vocabulary"] = "dor"
    """What describes a term: its documents (`dor`), the terms in them (`tcor-doc`) or near it
    (`tcor-sw`), a `pretrained` model, or the corpus's `vocabulary`."""
    window: Annotated[int, Interval(ge=1, le=50)] = ConceptStep.window
    """The words on each side that `tcor-sw` counts."""
    prebuild: bool = False
    """Also learn terms, idf and concept vectors from unlabelled texts."""
    unit_concepts: bool = True
    """Scale each concept vector to unit length."""
    method: Literal["batches", "one-shot", "indexing"] = "batches"
    """How `reduce: random` is computed; all three give the same vectors."""
    model: str | None = None
    """For `pretrained`: an encoder, or a file of word2vec, fastText (`.vec`) or GloVe vectors."""
    alias: str | None = None
    """Its name in the tables, by default the end of `model` or `path`."""
    association: Literal["counts", "ppmi"] = "counts"
    """`ppmi` weighs a term's contexts by positive pointwise mutual information."""
    pooling: Literal["sum", "max", "clustered"] = "sum"
    """How a text's concept vectors become one; `max` and `clustered` need `lsi`, `random` or
    unreduced `pretrained` vectors."""
    clusters: Annotated[int, Interval(ge=2, le=256)] = 8
    """For `clustered` pooling, the number of clusters, each with `k` features."""

    def fit(self, fitted: Fitted) -> Features:
        if self.stays_sparse:
            feature_map = FeatureMap(self.factors(fitted), keeps_sparse=True)
        elif self.pooling == "sum":
            return super().fit(fitted)
        elif self.pooling == "max":
            feature_map = FeatureMap(fitted[self.summed].feature_map["factors"], by_maximum=True)
        else:
            (vectors,) = fitted[self.summed].feature_map["factors"]
            self._check_clusters(len(fitted.part.documents), vectors.shape[1])
            residuals = residuals_by_cluster(vectors, self.clusters, fitted.part.seed)
            feature_map = FeatureMap([residuals], keeps_sparse=True)
        return Features.mapped(self.training_rows(fitted), feature_map)

    @property
    def summed(self) -> Self:
        """The same with the sum. The other poolings take its reduced concept vectors."""
        return replace(self, pooling="sum", clusters=SummedConcepts.clusters)

    @property
    def stays_sparse(self) -> bool:
        """A term has few of a vocabulary's entries, so their sums need no dense matrix."""
        return (self.context, self.reduce) == ("vocabulary", "none")

    def factors(self, fitted: Fitted) -> list[Matrix]:
        concepts = fitted[self.concepts]
        first, *rest = concepts.factors
        return [scale_rows(first, concepts.unit_scale) if self.unit_concepts else first, *rest]

    @property
    def bag(self) -> BagStep:
        return BagStep(self.terms, self.prebuild)

    @property
    def concepts(self) -> ConceptStep:
        return ConceptStep(self.bag, self.context, self.window, self.word_table, self.association)

    @property
    def word_table(self) -> WordTable | None:
        """That of a pretrained context."""
        if self.context != "pretrained" or not self.model:
            return None
        return WordTable(self.model, short_name(self.model, self.alias))

    @property
    def whole_needs(self) -> Sequence[Need[Any]]:
        return [self.bag, self.concepts]

    @property
    def needs(self) -> Sequence[Need[Any]]:
        return super().needs if self.pooling == "sum" else [self.bag, self.summed]

    def keys_in_use(self) -> set[str]:
        has_effect = {
            "window": self.context == "tcor-sw",
            "method": self.reduce == "random",
            "association": self.context != "pretrained",
            "clusters": self.pooling == "clustered",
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
        if self.reduce == OF_OCCURRENCES:
            raise ValueError(f"{self.reduce} counts words. For concepts, use mutual-information")
        own = super().resolved()
        if own.method == "indexing" and (own.association == "ppmi" or own.context == "vocabulary"):
            raise ValueError(
                "method: indexing adds up counts as it reads the documents, so it takes neither "
                "association: ppmi nor context: vocabulary. Leave method out"
            )
        is_short = own.projects or (own.context, own.reduce) == ("pretrained", "none")
        if own.pooling != "sum" and not is_short:
            raise ValueError(
                f"pooling: {own.pooling} needs short concept vectors. Set reduce to lsi or random"
            )
        return own

    @property
    def name(self) -> str:
        pooling = self.unless_default("pooling", "_") + self.unless_default("clusters", "")
        return super().name + pooling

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
        weighted = ", weighted by PPMI" * (self.association == "ppmi")
        return f"{'pre-built ' if self.prebuild else ''}concepts from {context}{weighted}"

    @property
    def pooling_description(self) -> str:
        """What follows the reduction in a description. The usual sum goes without saying."""
        return {
            "sum": "",
            "max": ", pooled by their maximum",
            "clustered": f", pooled as residuals from {self.clusters} cluster centres",
        }[self.pooling]

    @property
    def description(self) -> str:
        return super().description + self.pooling_description

    def whole_columns(self, size: Size) -> float:
        documents = size.training + self.prebuild * size.unlabelled
        return {"dor": documents, "pretrained": USUAL_DIMENSIONS}.get(self.context, size.terms)

    def footprint(self, size: Size) -> Footprint:
        own = super().footprint(size)
        vectors = 4 * size.terms * USUAL_DIMENSIONS * (self.context == "pretrained")
        pairs = self._ppmi_bytes(size)
        if self.stays_sparse:
            stored = self.bag.stored_bytes(size) * MOST_ENTRIES_A_TERM / 2
            own = own._replace(features_bytes=stored, is_sparse=True)
        if self.pooling == "clustered":  # stored sparse, which doubles a value's size
            stored = 2 * self.clusters * own.features_bytes
            own = own._replace(columns=self.clusters * own.columns, features_bytes=stored)
        return own._replace(
            shared_bytes=own.shared_bytes + vectors + pairs,
            # A term has several spellings, each with a pretrained vector.
            working_bytes=own.working_bytes + BATCH_BYTES + 8 * vectors + 5 * pairs,
        )

    def _ppmi_bytes(self, size: Size) -> float:
        """PPMI is no product of factors, so with TCOR-DOC it holds the pairs of terms that meet."""
        if (self.context, self.association) != ("tcor-doc", "ppmi"):
            return 0
        pairs = self.bag.stored_bytes(size) * size.occurrences / size.documents / 2
        return min(pairs, MAX_DENSE_BYTES)

    def check_size(self, size: Size) -> None:
        super().check_size(size)
        if (self.context, self.reduce) == ("dor", "none"):  # its columns are known already
            self.check_dense(size.documents, round(self.whole_columns(size)))
        if self.pooling == "clustered" and self.k:
            self._check_clusters(size.documents, self.k)

    def _check_clusters(self, documents: int, dimensions: int) -> None:
        way_out = f"Lower clusters or k in {self.name}."
        check_dense_size(documents, self.clusters * dimensions, way_out, cell_bytes=8)
