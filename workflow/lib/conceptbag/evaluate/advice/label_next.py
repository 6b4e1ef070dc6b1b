"""A study's unlabelled documents, scored and listed for a person to label."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.auto.pool.selection import sample
from conceptbag.corpora.corrections.spellings import may_be_row_number
from conceptbag.evaluate.advice.choosing import useful_order
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.models.fitting.in_study import StudyTexts
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.model import Model
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import Tokens

COLUMNS = ["id", "suggested", "text", "labels"]

_LISTED = 1000
_LEAST_SCORED = 5000


class Scored(NamedTuple):
    rows: Integers  # of the tokens table
    classes: list[str]
    scores: Matrix
    rule: DecisionRule
    calibrated: bool


@dataclass(frozen=True)
class Pool:
    tokens: Tokens
    documents: StudyTexts
    seed: int

    @property
    def _distinct(self) -> Integers:
        rows = self.tokens.unlabelled
        return rows[np.unique(self.tokens.groups[rows], return_index=True)[1]]

    def scored_by_model(self, model: Model) -> Scored:
        rows = sample(self._distinct, self.seed)
        scores = model.score_all(*self.documents.take(rows))
        return Scored(rows, model.classes, scores, model.rule, model.scorer.calibrated)

    def scored_by_candidate(
        self, refitter: Refitter, threshold: str, whole: Split
    ) -> Scored | None:
        """`whole` trains on every labelled document. The pool takes the place of a test part."""
        # Its features may be dense, so it is not made much larger than a fold's.
        rows = refitter.representable(self.tokens, self._distinct)
        if not len(rows):
            return None
        rows = sample(rows, self.seed, max(_LEAST_SCORED, len(whole.train)))
        fitted = replace(refitter, fit_on="training").fit(self.tokens, replace(whole, test=rows))
        rule = DecisionRule.named(threshold, fitted["thresholds"])
        return Scored(rows, whole.classes, fitted["scores"], rule, False)

    def table(self, scored: Scored | None, cells: LabelCells) -> pd.DataFrame:
        """With an empty column `labels`, which makes the table a file of corrections."""
        if scored is None:
            return pd.DataFrame(columns=COLUMNS)
        rows, classes, scores, rule, calibrated = scored
        examples = np.array([self.tokens.class_sizes.get(name, 0) for name in classes])
        terms = self.tokens.sequences.take(rows)
        order = useful_order(scores, rule, calibrated, terms, examples, _LISTED)
        given = csr_array(rule(scores[order]))
        suggested = (labels_in(given, row, classes) for row in range(len(order)))
        columns = cells.columns("suggested", suggested)
        texts = [text.strip() for text in self.documents.take(rows[order])[0]]
        own = {"id": self._ids(rows[order]), "suggested": None, "text": texts, "labels": ""}
        return pd.DataFrame(own | columns)

    def _ids(self, rows: Integers) -> list[str]:
        """An id from another corpus is left out if a correction would take it for one of this."""
        own = self.documents.own_ids
        # Corrections tell row numbers apart by their texts.
        taken = {name for name in own if not may_be_row_number(name)}
        ids, is_own = self.tokens.ids, self.tokens.rows < len(own)
        return [ids[row] if is_own[row] or ids[row] not in taken else "" for row in rows]
