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
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from benchmarks.shared import corpora, harness
from conceptbag.arrays.matrices import Booleans, Matrix, unit_rows
from conceptbag.arrays.threads import worker_threads
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.auto.stacking.member_scores import MemberScores
from conceptbag.auto.stacking.members import DEFAULT_MEMBERS, ENCODER, MEMBERS, Member, MemberData
from conceptbag.auto.stacking.training import fit_ensemble
from conceptbag.auto.training_set import TrainingSet
from conceptbag.corpora.ties import NO_TIES
from conceptbag.learn.measures import Confusion, best_cut
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.represent.features import side_by_side
from conceptbag.represent.weighting import scale_columns
from conceptbag.text.tokenizer import Tokenizer

SEARCHED = "default, with searched cuts"
LSI, LSI_DIMENSIONS, LSI_WEIGHT = "words and LSI", 200, 0.6
SECONDS: Counter[str] = Counter()


def clocked(
    name: str, fit: Callable[[MemberData], FittedMember]
) -> Callable[[MemberData], FittedMember]:
    def fit_and_count(data: MemberData) -> FittedMember:
        started = time.thread_time()
        fitted = fit(data)
        SECONDS[name] += round(1000 * (time.thread_time() - started))
        return fitted

    return fit_and_count


def words_and_lsi(data: MemberData) -> Any:
    """A member on trial: SVMs on stems by tf-idf, with their LSI concepts beside them."""
    scale = data.idf_scale()
    words = unit_rows(scale_columns(data.rows[data.used], scale))
    directions = randomized_svd(words, LSI_DIMENSIONS, n_iter=1, random_state=0)[2].T

    def features(rows: Matrix) -> Matrix:
        own = unit_rows(scale_columns(rows, scale))
        return side_by_side([own, own @ directions], LSI_WEIGHT)

    fitted = MEMBERS[ENCODER].fit(replace(data, rows=features(data.rows)))  # on rows as they are
    return lambda rows: fitted(features(rows))


def member_scores(texts: list[str], labels: Booleans, members: list[str]) -> MemberScores:
    with worker_threads(harness.CORES) as workers:
        training = TrainingSet(
            texts=texts,
            labels=csr_array(labels),
            exclusive=label_bounds(labels).gives_one,
            weights=np.ones(len(texts)),
            ties=HoldingOut.of(texts, labels, "english", NO_TIES).ties,
            unlabelled=Unlabelled(),
            tokenizer=Tokenizer.for_language("english"),
            encoding=None,
            workers=workers,
            seed=0,
        )
        return fit_ensemble(training, [], members)[1]


def cross_validated(held_out: MemberScores, members: list[str], searched: bool = False) -> str:
    """`searched` looks for each class's best cut, as the study's SVMs do."""
    scores = held_out.scores[[held_out.members.index(name) for name in members]]
    labels, own = held_out.labels, replace(held_out, members=members, scores=scores)
    thirds = np.random.default_rng(0).integers(3, size=len(labels))
    decisions = np.zeros_like(labels)
    for third in range(3):
        rest = thirds != third
        part = own.take(rest)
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
    arguments = harness.parser(__doc__, folder=False).parse_args()
    MEMBERS[LSI] = Member({"stems": 1}, words_and_lsi, 3)
    names, default = [*DEFAULT_MEMBERS, "concepts", LSI], list(DEFAULT_MEMBERS)
    for name in names:
        MEMBERS[name] = MEMBERS[name]._replace(fit=clocked(name, MEMBERS[name].fit))
    sets = {"default": default, SEARCHED: default, "words alone": ["words"]}
    for name in names:
        sets[f"{'without' if name in default else 'with'} {name}"] = sorted({*default} ^ {name})
    table: dict[str, dict[str, Any]] = {
        title: {"members (micro / macro F1)": title} for title in sets
    }
    for corpus in corpora.LONG:
        training = corpora.split(corpus, arguments.corpora_dir)[0]
        held_out = member_scores(training.texts, training.matrix(), names)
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
