"""Shares from a checked sample when the language has drifted, beside ppi-python.

A model of SST-2's film reviews counts a file of ten groups. A group that has drifted is of Reddit
comments, from GoEmotions, with one plainly positive or negative emotion. Install the peer with:

    pip install --no-deps --target peers ppi-python==0.2.3 statsmodels patsy formulaic
    export PYTHONPATH=peers
"""

import argparse
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled
from benchmarks.shares import replay

GROUPS, SIZE, DRAWS = 10, 500, 60
SIDES = dict.fromkeys(["admiration", "gratitude", "joy", "love", "optimism"], "positive")
SIDES |= dict.fromkeys(["anger", "annoyance", "disappointment", "disgust", "sadness"], "negative")


def with_comments(asked: argparse.Namespace) -> tuple[replay.Replayed, int]:
    """The model, with the comments' scores after the reviews', and the number of reviews."""
    model, comments = replay.replayed("sst2", asked), replay.corpus("goemotions", asked)[1]
    comments = comments.where([len(own) == 1 and own[0] in SIDES for own in comments.labels])
    comments = Labelled(comments.texts, [[SIDES[own[0]]] for own in comments.labels])
    added = replay.scored(model.model, comments)
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(model, name), own]) for name, own in added.items()
    }
    return replace(model, **joined), len(model.truth)


def trial(
    model: replay.Replayed, reviews: int, drifted: int, checks: int, seed: int
) -> dict[str, float]:
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    rng = np.random.default_rng(seed)
    old = replay.draw(model.truth[:reviews], 2.0, GROUPS - drifted, SIZE, rng).rows
    new = replay.draw(model.truth[reviews:], 2.0, drifted, SIZE, rng).rows
    groups = [*old, *(own + reviews for own in new)]
    rows, checked = np.concatenate(groups), rng.permutation(GROUPS * SIZE)[:checks].tolist()
    truth, chances = model.truth[rows, 1].astype(float), model.scores[rows, 1]
    given = truth[checked], chances[checked], np.delete(chances, checked)
    shares, in_groups = (
        replay.count(model, groups, checked),
        truth.reshape(GROUPS, SIZE).mean(axis=1),
    )
    found: dict[str, Any] = {
        "file": ([own[0, 1] for own in shares.in_file.estimate], truth.mean()),
        "ppi": (
            np.ravel([ppi_mean_pointestimate(*given), *ppi_mean_ci(*given, 0.05)]),
            truth.mean(),
        ),
        "groups": ([own[:, 1] for own in shares.in_groups.estimate], in_groups),
        "drifted": ([own[-drifted:, 1] for own in shares.in_groups.estimate], in_groups[-drifted:]),
    }
    figures: dict[str, Any] = {}
    for name, ((share, low, high), true) in found.items():
        figures[f"{name} error"] = np.nanmean(abs(share - true))
        figures[f"{name} holds"] = replay.held(low, high, true).mean()
        figures[f"{name} width"] = np.mean(high - low)
    return figures


def main() -> None:
    model, reviews = with_comments(replay.arguments(__doc__))
    rows = []
    for drifted in (GROUPS, GROUPS // 2, 1):
        for checks in (30, 100, 400):
            trials = [trial(model, reviews, drifted, checks, seed) for seed in range(DRAWS)]
            means = {
                key: round(100 * np.mean([own[key] for own in trials]), 1) for key in trials[0]
            }
            rows.append({"drifted": drifted, "checked": checks} | means)
    harness.show(rows)


if __name__ == "__main__":
    main()
