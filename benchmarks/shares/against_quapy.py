"""The error of the shares, beside counting labels, summing probabilities and QuaPy's methods.

All get the same held-out scores, test scores and groups. An error is the mean distance in points
from the share among a group's own texts. QuaPy is for one label a text. Install it beside the
project, without its versions of other packages:

    pip install --no-deps --target peers quapy==0.2.3 abstention && export PYTHONPATH=peers
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from benchmarks.shared import harness
from benchmarks.shares import replay
from conceptbag.arrays.matrices import Floats, dense

CASES = [
    *(("sst2", labels) for labels in (0, 500)),
    *(("20ng-bydate", labels) for labels in (0, 500)),
    *((name, 0) for name in ("ohsumed-single", "banking77", "goemotions", "reuters-90")),
]
# A name, the Dirichlet distribution's concentration, and a group's size.
MIXES = [("far", 1.0, 500), ("very far", 0.2, 500), ("none", None, 500), ("none", None, 30)]


class Given(ClassifierMixin, BaseEstimator):
    """A classifier whose texts are their probabilities."""

    def fit(self, X: Floats, y: Any) -> "Given":
        self.classes_ = np.arange(X.shape[1])
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return X

    def predict(self, X: Floats) -> Any:
        return X.argmax(axis=1)


def peers(model: replay.Replayed) -> dict[str, Callable[[Floats], Floats]]:
    from quapy.method.aggregative import EMQ, PACC, KDEyML

    held_out = model.model.held_out
    assert held_out
    scores, labels = (
        dense(held_out.scores).astype(float),
        held_out.labels.argmax(axis=1),
    )
    # A model keeps the scores of a text's likeliest classes, and the others share what is left.
    unlisted = scores == 0
    rest = (1 - scores.sum(axis=1)).clip(1e-9) / unlisted.sum(axis=1).clip(1)
    scores += unlisted * rest[:, None]
    given = {"classifier": Given().fit(scores, labels), "fit_classifier": False}
    given |= {"val_split": (scores, labels)}
    methods = {
        "PACC": PACC(**given),
        "EMQ": EMQ(**given | {"val_split": None}),
        "EMQ-BCTS": EMQ(**given, calib="bcts", exact_train_prev=False),
        "KDEy": KDEyML(**given, random_state=0),
    }
    return {name: method.fit(scores, labels).predict for name, method in methods.items()}


def counted_labels(model: replay.Replayed, scores: Floats) -> Floats:
    return model.model.rule(scores).mean(axis=0)


def main() -> None:
    asked = replay.arguments(__doc__)
    warnings.simplefilter("ignore")
    for name, labels in CASES:
        model, rows = replay.replayed(name, asked, labels), []
        methods: dict[str, Callable[..., Floats]] = {
            "labels": partial(counted_labels, model),
            "probabilities": lambda scores: scores.mean(axis=0),
        }
        groups = 100 if model.truth.shape[1] == 2 else 20
        for mix, concentration, size in MIXES:
            rng = np.random.default_rng(0)
            drawn = replay.draw(model.truth, concentration, groups, size, rng)
            share, low, high = replay.count(model, drawn.rows).in_groups.estimate
            if model.calibration.exclusive and len(methods) == 2:
                methods |= peers(model)
            found = {"count": share} | {
                method: np.array([estimate(model.scores[own]) for own in drawn.rows])
                for method, estimate in methods.items()
            }
            told = ~np.isnan(share)
            figures = {key: abs(own - drawn.own_shares)[told].mean() for key, own in found.items()}
            figures |= {
                "told": told.mean(),
                "holds own": replay.held(low, high, drawn.own_shares)[told].mean(),
                "holds population": replay.held(low, high, drawn.population)[told].mean(),
                "width": (high - low)[told].mean(),
            }
            case = {"corpus": name, "trained on": labels or "all", "shift": mix, "size": size}
            rows.append(case | {key: round(100 * own, 2) for key, own in figures.items()})
        harness.show(rows)


if __name__ == "__main__":
    main()
