"""Models that are trained and run once, and then give their stored scores for any draw of texts."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, dense
from conceptbag.corpora.document import Document
from conceptbag.evaluate.shares.checked_texts import CheckedText
from conceptbag.evaluate.shares.counting import Shares, count_shares
from conceptbag.evaluate.shares.groups import Grouping
from conceptbag.evaluate.shares.reading import CalibratedModel
from conceptbag.evaluate.shares.unfamiliar import signs_of
from conceptbag.models.batches import in_batches
from conceptbag.models.model import Model
from conceptbag.models.saving.saved_form import load_model, save_model


@dataclass(frozen=True, kw_only=True)
class Replayed(CalibratedModel):
    """Its texts are the numbers of the rows of these arrays."""

    scores: Floats
    signs: Floats
    truth: Booleans

    def read(self, texts: Sequence[str]) -> tuple[Matrix, Floats]:
        rows = list(map(int, texts))
        return self.calibration(self.scores[rows]), self.signs[rows]


class Drawn(NamedTuple):
    """Some groups of texts. The shares are groups by classes."""

    rows: Sequence[Integers]
    own_shares: Floats  # among the groups' own texts
    population: Floats  # in what they were drawn from


def arguments(description: str | None) -> argparse.Namespace:
    parser = harness.parser(description)
    parser.add_argument(
        "--held-back", action="store_true", help="judge on training texts, to develop on"
    )
    return parser.parse_args()


def corpus(name: str, asked: argparse.Namespace) -> tuple[Labelled, Labelled]:
    training, test = corpora.split(name, asked.corpora_dir)
    return training.divided(0.35) if asked.held_back else (training, test)


def replayed(name: str, asked: argparse.Namespace, labels: int = 0, seed: int = 0) -> Replayed:
    """Trained on so many labels, or on all. It is kept in the folder, for all these benchmarks."""
    folder = Path(asked.folder, f"{name}-{labels}-{seed}{'-held-back' * asked.held_back}")
    file = folder.with_suffix(".npz")
    if not file.exists():
        training, test = corpus(name, asked)
        order = np.random.default_rng(seed).permutation(len(training.texts))
        model = training.where(order < (labels or len(order))).fit()
        asked.folder.mkdir(parents=True, exist_ok=True)
        save_model(folder, model, None)
        np.savez(file, **scored(model, test))
    return Replayed(**vars(CalibratedModel.of(load_model(folder)[0])), **np.load(file))


def scored(model: Model, documents: Labelled) -> dict[str, Any]:
    batches = map(model.score_batch, in_batches(documents.texts))
    scores, signs = zip(
        *((dense(own.scores), signs_of(model, own)) for own in batches), strict=True
    )
    truth = dense(documents.truth(model.classes))[:, : len(model.classes)]
    return {"scores": np.vstack(scores), "signs": np.vstack(signs), "truth": truth}


def draw(
    truth: Booleans, concentration: float | None, groups: int, size: int, rng: np.random.Generator
) -> Drawn:
    """Each group's mix comes from a Dirichlet distribution. With None, it is that of all texts.

    A text is drawn by its class, with replacement, and brings any other labels along.
    """
    members = [own for own in map(np.flatnonzero, truth.T) if len(own)]
    rows, population = [], []
    for _ in range(groups):
        chances = np.full(len(truth), 0.0 if concentration else 1.0)
        if concentration:
            for own, share in zip(
                members, rng.dirichlet([concentration] * len(members)), strict=True
            ):
                chances[own] += share / len(own)
        chances /= chances.sum()
        rows.append(rng.choice(len(truth), size, p=chances))
        population.append(chances @ truth)
    return Drawn(rows, np.array([truth[own].mean(axis=0) for own in rows]), np.array(population))


def count(model: Replayed, groups: Sequence[Integers], checked: Sequence[int] = ()) -> Shares:
    """`checked` has places among all groups' texts in turn."""
    rows, numbers = np.concatenate(groups), np.arange(len(groups)).repeat(list(map(len, groups)))
    stream = (
        (Document(str(place), "", str(row)), [str(number)])
        for place, (row, number) in enumerate(zip(rows.tolist(), numbers.tolist(), strict=True))
    )
    classes = np.array(model.model.classes)
    documents = (
        Document(str(at), "", "", classes[model.truth[rows[at]]].tolist()) for at in checked
    )
    grouping = Grouping(["group"], None, len(classes), "The draw")
    return count_shares(
        model, stream, grouping, [CheckedText(own, False, None) for own in documents]
    )


def held(low: Floats, high: Floats, truth: Floats) -> Booleans:
    return (low - 1e-9 <= truth) & (truth <= high + 1e-9)
