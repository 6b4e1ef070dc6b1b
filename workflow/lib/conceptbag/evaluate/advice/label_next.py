"""A study's unlabelled documents, scored and listed for a person to label."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.artifacts import load_record
from conceptbag.auto.pool.selection import sample
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.corrections.spellings import may_be_row_number
from conceptbag.evaluate.advice.choosing import useful_order
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.study.described import best_candidate
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.models.fitting.in_study import texts_and_embeddings
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.model import Model
from conceptbag.represent.kinds.embedded import Embedded
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TrainingPart
from conceptbag.text.tokens import Tokens

COLUMNS = ["id", "suggested", "text", "labels"]

_LISTED = 1000
_LEAST_SCORED = 5000


class _Scored(NamedTuple):
    places: Integers  # among the unlabelled documents
    classes: list[str]
    scores: Matrix
    rule: DecisionRule
    calibrated: bool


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
    distinct = np.unique(tokens.groups[tokens.unlabelled], return_index=True)[1]
    scored = (_by_saved_model if files["model"] else _by_best_candidate)(refitter, part, distinct)
    if scored is None:
        return empty
    places, classes, scores, rule, calibrated = scored
    examples = np.array([tokens.class_sizes.get(name, 0) for name in classes])
    rows = tokens.unlabelled[places]
    order = useful_order(scores, rule, calibrated, tokens.sequences.take(rows), examples, _LISTED)
    given = csr_array(rule(scores[order]))
    suggested = (labels_in(given, row, classes) for row in range(len(order)))
    own = {
        "id": _ids(tokens, rows[order], read_corpus(files["corpora"][0]).ids),
        "suggested": None,
        "text": [text.strip() for text in part.unlabelled.take(places[order]).texts],
        "labels": "",
    }
    return pd.DataFrame(own | cells.columns("suggested", suggested))


def _by_saved_model(refitter: Refitter, part: TrainingPart, places: Integers) -> _Scored:
    model, places = (
        Model.from_record(load_record(*refitter.files["model"])),
        sample(places, part.seed),
    )
    encoder = refitter.settings["auto.encoder"]
    texts = texts_and_embeddings(part.unlabelled.take(places), refitter.files, encoder)
    return _Scored(places, model.classes, model.score_all(*texts), model.rule, True)


def _by_best_candidate(refitter: Refitter, part: TrainingPart, places: Integers) -> _Scored | None:
    *candidate, threshold = best_candidate(*refitter.files["best"])
    for each in refitter.named(candidate)[0].parts:
        if isinstance(each, Embedded):  # of the study's own corpus, and a user's may lack some
            vectors = Fitted(files=refitter.files)[each.stored]
            places = places[vectors.covers(part.unlabelled.take(places))]
    if not len(places):
        return None
    # Its features may be dense, so they are not made much larger than a fold's.
    places = sample(places, part.seed, max(_LEAST_SCORED, len(part.documents)))
    own = refitter.score(refitter.fit(candidate, part), part.unlabelled.take(places))
    rule = DecisionRule.named(threshold, own.thresholds)
    return _Scored(places, part.classes, own.scores, rule, False)


def _ids(tokens: Tokens, rows: Integers, own_ids: list[str]) -> list[str]:
    """An id from another corpus is left out if a correction would take it for one of this."""
    # Corrections tell row numbers apart by their texts.
    taken = {name for name in own_ids if not may_be_row_number(name)}
    ids, is_own = tokens.ids, tokens.rows < len(own_ids)
    return [ids[row] if is_own[row] or ids[row] not in taken else "" for row in rows]
