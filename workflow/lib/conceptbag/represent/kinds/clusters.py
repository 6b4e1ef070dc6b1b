"""Word clusters: a document as the counts of its clusters (Bekkerman et al. 2001)."""

from dataclasses import dataclass
from typing import Annotated, Self

from annotated_types import Ge

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.of_terms import Dimensions, OfTerms, Weighting
from conceptbag.represent.representation import Footprint
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.by_time import used_and_held_out
from conceptbag.splitting.parts import Size


@dataclass(frozen=True)
class ClusterCounts(OfTerms):
    """Word clusters, found by the information bottleneck."""

    idea = "groups the words that point to the same classes, and counts those groups in a text"

    kind: str = "ib"
    k: Dimensions | None = None
    """The number of clusters, which must be given."""
    seed: Annotated[int, Ge(0)] = 0
    """Another seed gives another random matrix or clustering, on the same folds."""

    def fit(self, fitted: Fitted) -> Features:
        """A rare word's cluster gives away its document's label, so tuning gets its own."""
        part, counts = fitted.part, self.training_rows(fitted)

        def clusters(rows: Matrix, labels: Booleans) -> FeatureMap:
            seeds = [part.seed, self.seed]
            return fit_clusters(rows, labels, self.k or 1, seeds, self.weights == "tf-idf")

        inner = [
            clusters(counts[used], part.labels[used])(counts)
            for used, _ in used_and_held_out(part.inner_fold, part.inner_dates)
        ]
        return Features.mapped(counts, clusters(counts, part.labels), inner_matrices=inner)

    @property
    def bag_weights(self) -> Weighting:
        """Its weighting is of the clusters, and not of their words."""
        return "counts"

    @property
    def usual_weighting(self) -> Weighting:
        return "counts"

    @property
    def learns_labels(self) -> bool:
        return True

    def resolved(self) -> Self:
        if self.k is None:
            raise ValueError("ib needs k")
        return super().resolved()

    @property
    def name(self) -> str:
        seed = self.unless_default("seed", "-seed")
        return f"ib-k{self.k}{self.bag.suffix}{self.weighting_suffix}{seed}"

    @property
    def description(self) -> str:
        return f"{self.k:,} word clusters"

    def footprint(self, size: Size) -> Footprint:
        own = super().footprint(size)
        return own._replace(
            features_bytes=self.bag.stored_bytes(size),
            working_bytes=own.working_bytes + 30 * size.classes * size.terms,
            is_sparse=True,
            matrices=1 + size.inner_folds,
        )
