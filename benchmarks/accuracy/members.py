"""What each member adds to the automatic model, judged on training documents alone.

Every member is fitted once on the inner folds. The stack and thresholds of each set of members are
then cross-validated over those out-of-fold scores.
"""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.shared import harness
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.auto.stacking.members import DEFAULT_MEMBERS, ENCODER, MEMBERS, TrainingData
from conceptbag.auto.stacking.training import MemberScores, fit_ensemble
from conceptbag.corpora.ties import NO_TIES
from conceptbag.learn.measures import Confusion, best_cut
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.models.fitting.holding_out import HoldingOut

SEARCHED = "default, with searched cuts"
SECONDS: Counter[str] = Counter()


def clocked(
    name: str, fit: Callable[[TrainingData], FittedMember]
) -> Callable[[TrainingData], FittedMember]:
    def fit_and_count(data: TrainingData) -> FittedMember:
        started = time.process_time()
        fitted = fit(data)
        SECONDS[name] += round(1000 * (time.process_time() - started))
        return fitted

    return fit_and_count


def cross_validated(held_out: MemberScores, members: list[str], searched: bool = False) -> str:
    """`searched` looks for each class's best cut, as the study's SVMs do."""
    scores, labels = (
        held_out.scores[[held_out.members.index(name) for name in members]],
        held_out.labels,
    )
    thirds, decisions = (
        np.random.default_rng(0).integers(3, size=len(labels)),
        np.zeros_like(labels),
    )
    for third in range(3):
        rest = thirds != third
        part = MemberScores(
            members, held_out.rows[rest], scores[:, rest], labels[rest], held_out.known[rest]
        )
        stack = part.fit_stack(label_bounds(labels).gives_one)
        probabilities = stack.probabilities(part.scores)
        rule = tune_on_probabilities(label_bounds(labels), probabilities, part.labels)
        if searched:
            cuts = (
                best_cut(*column) for column in zip(part.labels.T, probabilities.T, strict=True)
            )
            rule = replace(rule, thresholds=np.array([cut if f > 0.1 else 0.5 for cut, f in cuts]))
        decisions[~rest] = rule(stack.probabilities(scores[:, ~rest]))
    counts = Confusion.of(labels, decisions)
    return f"{100 * counts.pooled().f():.1f} / {100 * counts.f().mean():.1f}"


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir)
    harness.run_workflow(
        config, arguments.folder, *(f"corpora/{name}.parquet" for name in config["corpora"])
    )
    names, default = [name for name in MEMBERS if name != ENCODER], list(DEFAULT_MEMBERS)
    for name in names:
        MEMBERS[name] = MEMBERS[name]._replace(fit=clocked(name, MEMBERS[name].fit))
    sets = {"default": default, SEARCHED: default, "words alone": ["words"]}
    for name in names:
        sets[f"{'without' if name in default else 'with'} {name}"] = sorted({*default} ^ {name})
    table: dict[str, dict[str, Any]] = {
        title: {"members (micro / macro F1)": title} for title in sets
    }
    for corpus in config["corpora"]:
        texts, labels = harness.labelled_part(arguments.folder, corpus, "train")
        ties = HoldingOut.of(texts, labels, "english", NO_TIES).ties
        held_out = fit_ensemble(texts, labels, members=names, threads=harness.CORES, ties=ties)[1]
        for title, members in sets.items():
            table[title][corpus] = cross_validated(held_out, members, title == SEARCHED)
    harness.show(list(table.values()))
    harness.show(
        [
            {"member": name, "share_of_fitting_time": SECONDS[name] / SECONDS.total()}
            for name in names
        ]
    )


if __name__ == "__main__":
    main()
