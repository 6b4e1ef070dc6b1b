"""One model's mistakes and doubts, as tables for a person: in a study, or on a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Booleans
from conceptbag.evaluate.advice.next_steps import Overview
from conceptbag.evaluate.errors.confusions import confused_rows, pair_table
from conceptbag.evaluate.errors.documents import Documents
from conceptbag.evaluate.errors.mistakes import opening
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.errors.suspects import LEAST_HITS, conflicting_rows, suspect_table
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.learn.measures import Confusion

_QUOTED_PAIRS, _EXAMPLES, _CHARACTERS = 100, 2, 240
_LEAST_RECALL = 0.5


@dataclass(frozen=True)
class Review:
    """The results decide by `tuned`."""

    tested: HeldOut
    scored: HeldOut  # the tested documents, and then any training ones that have held-out scores
    documents: Documents  # the scored ones, and then all other labelled ones
    labels: Sequence[Sequence[str]]  # of the documents
    is_known: Booleans  # for each class: the model had examples of it
    calibrated: bool
    cells: LabelCells = field(default_factory=LabelCells)

    @cached_property
    def confusions(self) -> pd.DataFrame:
        table = pair_table(self.tested)
        quoted = np.flatnonzero(table["alike"] | (table.index < _QUOTED_PAIRS))
        examples = np.full((len(table), _EXAMPLES, 2), "", object)
        for place, rows in zip(quoted, confused_rows(self.tested, table.iloc[quoted]), strict=True):
            for number, row in enumerate(rows[:_EXAMPLES]):
                text = opening(self.documents.texts[row], _CHARACTERS)
                examples[place, number] = self.documents.ids[row], text
        for key in ("true", "predicted") if self.cells.names else ():
            table[f"{key}_name"] = [self.cells.names.get(label, "") for label in table[key]]
        for number, (ids, texts) in enumerate(examples.transpose(1, 2, 0), 1):
            table[f"example_{number}_id"], table[f"example_{number}"] = ids, texts
        return table

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """As `suspect_table` gives them."""
        result, is_found = self.scored, None
        if result.truth.labels.sum(axis=1).max() > 1:
            # Most labels of a long tail are missed, which says nothing against any one of them.
            counts = Confusion.of(result.truth.labels, result.tuned_decisions)
            is_found = (counts.recall >= _LEAST_RECALL) & (counts.tp >= LEAST_HITS)
        return suspect_table(result, self.documents, self.is_known, self.calibrated, is_found)

    def suspects(self, most: int | None = None) -> pd.DataFrame:
        """With an empty column `labels`, which makes the table a file of corrections."""
        table = self.doubts[:most]
        table = table.assign(
            **self.cells.columns("given", table["given"]),
            **self.cells.columns("suggested", table["suggested"]),
            score=[float(f"{score:.4g}") for score in table["score"]],
        )
        table.insert(table.columns.get_loc("text") + 1, "labels", "")
        return table

    @cached_property
    def copies(self) -> list[list[int]]:
        return conflicting_rows(self.documents.texts, self.labels)

    @cached_property
    def conflicts(self) -> pd.DataFrame:
        ids, texts = self.documents
        rows = [
            (number, ids[row], self.cells.joined(self.labels[row]), texts[row].strip(), "")
            for number, copies in enumerate(self.copies, 1)
            for row in copies
        ]
        return pd.DataFrame(rows, columns=["group", "id", "given", "text", "labels"])

    def overview(self, candidate: Sequence[str], is_saved: bool, leading_measure: str) -> Overview:
        truth = self.tested.truth.labels
        return Overview(
            tuple(candidate),
            is_saved,
            self.calibrated,
            truth.shape[0],
            int(truth.sum()),
            int(self.tested.tuned_decisions.sum()),
            len(self.doubts),
            int(self.doubts["strong"].sum()),
            leading_measure,
        )
