"""Fit a candidate on other documents than a fold's, by the calls that a fold's jobs make.

Which candidate is a study's best is known only once it has run, so no rule can name its stages.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.artifacts import Record, load_record
from conceptbag.learn.fold_models import fit_fold
from conceptbag.reduce.projection import fit_projection
from conceptbag.reduce.ranking import rank_features
from conceptbag.reduce.selection import select_features
from conceptbag.represent.bag import fit_fold_bag, fold_rows
from conceptbag.represent.clusters import cluster_features
from conceptbag.represent.concepts import concept_factors, fit_concepts, unreduced
from conceptbag.represent.features import Features
from conceptbag.represent.pretrained import pretrained_concepts
from conceptbag.represent.word_vectors import WordVectors
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import Tokens


@dataclass(frozen=True)
class Refitter:
    representation: Representation
    learner: Learner
    min_documents: int
    fit_on: str
    beta: float
    seed: int
    rules: Sequence[str]
    vectors_file: str | None = None  # its embeddings or word vectors, if it has any

    @classmethod
    def named(
        cls, representation: str, learner: str, sweep: Mapping[str, Any], min_documents: int
    ) -> "Refitter":
        """`sweep` has a study's settings, as `Params` gives them."""
        return cls(
            Representation(**sweep["representations"][representation]),
            Learner(**sweep["learners"][learner]),
            min_documents,
            **{key: sweep[key] for key in ("fit_on", "beta", "seed", "rules")},
            vectors_file=sweep["vectors"].get(representation),
        )

    def fit(self, tokens: Tokens, split: Split, threads: int = 1) -> Record:
        """The record of its `FoldModels`."""
        features = self._features(tokens, split)
        fitted = fit_fold(features, split, self.learner, self.beta, self.seed, threads, self.rules)
        return fitted.record()

    def representable(self, tokens: Tokens, rows: Integers) -> Integers:
        """Stored vectors are of the study's own corpus, and a user's may lack some."""
        if not self.representation.is_embedded:
            return rows
        has_vector = ~np.isnan(load_record(str(self.vectors_file))["vectors"][:, 0])
        return rows[np.isin(tokens.rows[rows], np.flatnonzero(has_vector))]

    def _features(self, tokens: Tokens, split: Split) -> Features:
        r, file = self.representation, str(self.vectors_file)
        if r.is_embedded:
            return Features.embedded(load_record(file)["vectors"], tokens.rows, split)
        extra = tokens.unlabelled if r.prebuild else None
        bag = fit_fold_bag(tokens.sequences, split, extra, r.terms, self.min_documents, self.fit_on)
        if r.kind == "ib":
            return cluster_features(bag.rows("counts"), split, r, self.seed)
        concepts, rows = None, bag.rows(r.weighting)
        if r.is_pretrained:
            concepts = pretrained_concepts(bag, WordVectors.load(file), fold_rows(split, extra))
        elif r.kind == "boc":
            concepts = fit_concepts(bag, r.context, r.window)
        if r.selects:
            factors = concept_factors(concepts, r)
            ranking = rank_features(bag, factors, split.train_labels, r)
            return select_features(rows, factors, ranking, split.train_labels, r)
        if r.reduce == "none":
            return Features.mapped(rows, unreduced(bag, concepts, r))
        return Features.mapped(rows, fit_projection(bag, concepts, r, self.seed))
