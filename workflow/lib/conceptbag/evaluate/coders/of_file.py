"""The tables about the coders of a file that `conceptbag evaluate` has scored."""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.classes.matching import common_ids
from conceptbag.evaluate.coders.agreement import agreement_table
from conceptbag.evaluate.coders.predictions import as_predictions, predicted, ties_beside
from conceptbag.evaluate.coders.sheet import disagreement_sheet
from conceptbag.evaluate.coders.tables import CoderTables
from conceptbag.evaluate.errors.sheets import LabelCells, with_names
from conceptbag.evaluate.saved.scored_file import ScoredFile


def file_coder_tables(file: ScoredFile, corpus: Corpus) -> CoderTables:
    """The model is compared on the texts that it was not trained on, in the file's classes."""
    first, votes = file.models[0], corpus.votes or []
    cells = LabelCells(file.evaluation.documents.separator, file.names)
    if not votes:
        return CoderTables.of(corpus, {}, cells)
    model, result, new = first.model, first.result, first.new_rows
    rows = np.flatnonzero([own is not None for own in corpus.labels])[new].tolist()
    found = as_predictions(rows, result.tuned_decisions[new], result.truth.classes)
    ties, texts = ties_beside(corpus, found), corpus.full_texts()
    if ties and model.origin:
        ties = list(compress(ties, ~model.origin.was_trained_on([texts[row] for row in ties])))
    voted = {label for own in votes if own for label in chain(*own.labels)}
    ids = common_ids([model], voted, dict(file.names))
    joined = {label: each.label for each in file.changes for label in chain(*each.by_side)}

    def in_common(labels: Sequence[str]) -> list[str]:
        return sorted({joined.get(ids[label], ids[label]) for label in labels})

    on_ties = {row: in_common(own) for row, own in predicted(model, corpus, ties).items()}
    votes = [own and own._replace(labels=list(map(in_common, own.labels))) for own in votes]
    agreement = with_names(agreement_table(votes, {**found, **on_ties}), file.names)
    return CoderTables(agreement, disagreement_sheet(corpus, cells))
