"""A study's tables about its coders."""

from collections.abc import Sequence

import pyarrow.parquet as pq

from conceptbag.corpora.corpus import SCHEMA, Corpus, read_corpus
from conceptbag.evaluate.coders.agreement import Predictions
from conceptbag.evaluate.coders.predictions import as_predictions, predicted, ties_beside
from conceptbag.evaluate.coders.tables import CoderTables
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.models.saving.saved_form import load_model
from conceptbag.text.tokens import read_corpus_rows


def coder_tables(results: Results) -> CoderTables:
    file = results.corpus_file(results.study.corpus)
    cells = LabelCells(results.separator, results.names)
    # Most corpora have no coders, and need not be read.
    has_votes = "votes" in pq.read_schema(file).names
    corpus = read_corpus(file) if has_votes else Corpus.of(SCHEMA.empty_table().to_pydict(), [], "")
    return CoderTables.of(corpus, _predictions(results, corpus) if corpus.votes else {}, cells)


def _predictions(results: Results, corpus: Corpus) -> Predictions:
    """None at all if there are ties, and no saved model to label them."""
    rows = read_corpus_rows(results.path(layout.TOKENS))[results.folds.rows]
    found: dict[int, Sequence[str]] = {}
    for fold in results.held_out(results.model):
        tested = rows[results.reader.tested[fold.fold]].tolist()
        threshold = "tuned" if results.study.auto else results.model.threshold
        found |= as_predictions(tested, fold.decisions(threshold), fold.truth.classes)
    if not (ties := ties_beside(corpus, found)):
        return found
    if not results.study.auto:
        return {}
    return {**found, **predicted(load_model(results.path(layout.MODEL))[0], corpus, ties)}
