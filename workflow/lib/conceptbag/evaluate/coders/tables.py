"""The two tables about a corpus's coders, which `train`, `evaluate` and a study all write."""

from typing import NamedTuple, Self

import pandas as pd

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.coders.agreement import Predictions, agreement_table
from conceptbag.evaluate.coders.sheet import disagreement_sheet
from conceptbag.evaluate.errors.sheets import LabelCells, with_names


class CoderTables(NamedTuple):
    """Both have no row if the corpus has no coders."""

    agreement: pd.DataFrame
    disagreements: pd.DataFrame

    @classmethod
    def of(cls, corpus: Corpus, predictions: Predictions, cells: LabelCells) -> Self:
        agreement = with_names(agreement_table(corpus.votes, predictions), cells.names)
        return cls(agreement, disagreement_sheet(corpus, cells))
