"""A study's unlabelled documents, as the loop picks them, with the study's guess for each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.artifacts import load_record
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.corrections.spellings import may_be_row_number
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.study.described import best_candidate
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.loop.loop import Loop
from conceptbag.loop.reading import Reading
from conceptbag.models.fitting.in_study import texts_and_embeddings
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.model import Model
from conceptbag.represent.kinds.embedded import Embedded
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TrainingPart
from conceptbag.text.tokens import Tokens

COLUMNS = ["id", "suggested", "text", "labels"]

_LISTED = 1000


class _Guesses(NamedTuple):
    places: Integers  # among the unlabelled documents
    classes: list[str]
    given: Matrix  # those documents by classes


def label_next_table(
    files: Mapping[str, Any], settings: Mapping[str, Any], cells: LabelCells
) -> pd.DataFrame:
    """With an empty column `labels`, which makes the table a file of corrections.

    `files` and `settings` are the job's.
    """
    part, empty = TrainingPart.load(files["training"]), pd.DataFrame(columns=COLUMNS)
    if not len(part.unlabelled):
        return empty
    tokens, refitter = Tokens.load(files["tokens"]), Refitter(files, settings)
    picked = _picked(part, tokens, next(map(Vocabulary.load, files["vocabulary"]), None))
    guesses = (_by_saved_model if files["model"] else _by_best_candidate)(refitter, part, picked)
    if guesses is None:
        return empty
    places, classes, given = guesses
    suggested = (labels_in(given, row, classes) for row in range(len(places)))
    own = {
        "id": _ids(tokens, tokens.unlabelled[places], read_corpus(files["corpora"][0]).ids),
        "suggested": None,
        "text": [text.strip() for text in part.unlabelled.take(places).texts],
        "labels": "",
    }
    return pd.DataFrame(own | cells.columns("suggested", suggested))


def _picked(part: TrainingPart, tokens: Tokens, vocabulary: Vocabulary | None) -> Integers:
    """The loop's picks, as places among the unlabelled documents."""
    distinct = np.unique(tokens.groups[tokens.unlabelled], return_index=True)[1]
    loop = Loop(
        [*part.unlabelled.take(distinct).texts, *part.documents.texts],
        part.language,
        vocabulary,
        seed=part.seed,
    )
    truth = csr_array(part.labels)
    labels = [labels_in(truth, row, part.classes) for row in range(truth.shape[0])]
    picks = loop.turn(Reading([*[None] * len(distinct), *labels])).picks(_LISTED)
    return distinct[[pick.row for pick in picks]]


def _by_saved_model(refitter: Refitter, part: TrainingPart, places: Integers) -> _Guesses:
    model = Model.from_record(load_record(*refitter.files["model"]))
    encoder = refitter.settings["auto.encoder"]
    texts = texts_and_embeddings(part.unlabelled.take(places), refitter.files, encoder)
    return _Guesses(places, model.classes, csr_array(model.rule(model.score_all(*texts))))


def _by_best_candidate(refitter: Refitter, part: TrainingPart, places: Integers) -> _Guesses | None:
    *candidate, threshold = best_candidate(*refitter.files["best"])
    for each in refitter.named(candidate)[0].parts:
        if isinstance(each, Embedded):  # of the study's own corpus, and a user's may lack some
            vectors = Fitted(files=refitter.files)[each.stored]
            places = places[vectors.covers(part.unlabelled.take(places))]
    if not len(places):
        return None
    own = refitter.score(refitter.fit(candidate, part), part.unlabelled.take(places))
    rule = DecisionRule.named(threshold, own.thresholds)
    return _Guesses(places, part.classes, csr_array(rule(own.scores)))


def _ids(tokens: Tokens, rows: Integers, own_ids: list[str]) -> list[str]:
    """An id from another corpus is left out if a correction would take it for one of this."""
    # Corrections tell row numbers apart by their texts.
    taken = {name for name in own_ids if not may_be_row_number(name)}
    ids, is_own = tokens.ids, tokens.rows < len(own_ids)
    return [ids[row] if is_own[row] or ids[row] not in taken else "" for row in rows]
