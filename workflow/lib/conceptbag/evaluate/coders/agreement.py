"""agreement.csv: alpha for all classes, each class and each coder, and a model's beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.corpora.coders.votes import Votes
from conceptbag.evaluate.coders.alpha import Coincidences
from conceptbag.evaluate.errors.sheets import NO_LABEL

Predictions = Mapping[int, Sequence[str]]  # a model's held-out labels, by the corpus's row

_OF_CODERS = ["texts", "alpha", "low", "high"]
_OF_MODEL = ["compared_texts", "coders_alpha", "model_alpha", "model_low", "model_high"]
_OF_DIFFERENCE = ["difference", "difference_low", "difference_high", "verdict"]
COLUMNS = ["class", "coder", *_OF_CODERS, *_OF_MODEL, *_OF_DIFFERENCE]


@dataclass(frozen=True)
class _Answers:
    """Those about the texts that have several coders."""

    classes: list[str]
    names_none: bool  # with at most one label a text, to give none is one more class
    labels: Matrix  # answers by classes
    text_of: Integers  # for each answer
    coders: Floats  # how many each text has
    counts: Matrix  # texts by classes: how many of the coders gave it

    @classmethod
    def of(cls, votes: Sequence[Votes], more_classes: Sequence[str]) -> Self:
        answers = [labels for each in votes for labels in each.labels]
        names_none = all(len(labels) < 2 for labels in answers)
        classes = [*classes_of([*answers, more_classes]), NO_LABEL]
        coders = np.array([len(each.coders) for each in votes], int)
        text_of = np.repeat(np.arange(len(votes)), coders)
        labels = _marks(answers, classes, names_none)
        cells = (text_of, np.arange(len(answers)))
        counts = csr_array((np.ones(len(answers)), cells), (len(votes), len(answers))) @ labels
        return cls(classes, names_none, labels, text_of, coders.astype(float), counts)


def _marks(answers: Sequence[Sequence[str]], classes: list[str], names_none: bool) -> Matrix:
    named = [labels or [NO_LABEL] for labels in answers] if names_none else answers
    return sparse_labels(named, classes).astype(float)


def agreement_table(votes: Sequence[Votes | None] | None, predictions: Predictions) -> pd.DataFrame:
    """The row of all classes, then the classes and the coders, each with the lowest alpha first.

    It has no row if the corpus has no coders. `votes` has an entry for each row of the corpus.
    """
    if not votes:
        return pd.DataFrame(columns=COLUMNS)
    shared = {row: own for row, own in enumerate(votes) if own and len(own.coders) > 1}
    compared = {at: predictions[row] for at, row in enumerate(shared) if row in predictions}
    answers = _Answers.of(list(shared.values()), list(chain(*compared.values())))
    alphas = Coincidences.among(answers.counts, answers.coders).alphas()
    table = pd.DataFrame({"class": ["", *answers.classes], "coder": ""} | alphas._asdict())
    if compared:
        table = table.join(_beside_the_coders(answers, compared))
    # With thousands of classes, the lowest would otherwise all be those of a single text.
    classes = _lowest_first(table[1:].query("texts > 0"))
    coders = pd.DataFrame(_coder_rows(answers, list(shared.values())), columns=COLUMNS[:6])
    parts = [part for part in (table[:1], classes, _lowest_first(coders)) if len(part)]
    return pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)


def _lowest_first(table: pd.DataFrame) -> pd.DataFrame:
    """Those with too few texts for an interval come last."""
    return table.assign(is_few=table["low"].isna()).sort_values(["is_few", "alpha"])


def _beside_the_coders(answers: _Answers, predictions: Predictions) -> pd.DataFrame:
    """The model with one coder at a time, and the coders with each other, on the same texts.

    Against the majority, a coder would have the help of their own vote, and the model would not.
    """
    texts = list(predictions)
    counts, coders = answers.counts[texts], answers.coders[texts]
    given = _marks(list(predictions.values()), answers.classes, answers.names_none)
    of_coders = Coincidences.among(counts, coders)
    of_model = Coincidences.between(given, counts, coders)
    theirs, own, gain = of_coders.alphas(), of_model.alphas(), of_model.over(of_coders)
    columns = (theirs.texts, theirs.alpha, own.alpha, own.low, own.high)
    difference = [(gain.value, gain.low, gain.high, str(gain.verdict))]
    table = pd.DataFrame(dict(zip(_OF_MODEL, columns, strict=True)))
    return table.join(pd.DataFrame(difference, columns=_OF_DIFFERENCE))


def _coder_rows(answers: _Answers, votes: Sequence[Votes]) -> Iterator[tuple[Any, ...]]:
    """Each coder with the other coders of the same texts."""
    places = defaultdict(list)
    for place, coder in enumerate(coder for each in votes for coder in each.coders):
        places[coder].append(place)
    for coder, own in places.items():
        texts, labels = answers.text_of[own], answers.labels[own]
        others = answers.counts[texts] - labels
        alphas = Coincidences.between(labels, others, answers.coders[texts] - 1).alphas()
        yield "", coder, *(column[0] for column in alphas)
