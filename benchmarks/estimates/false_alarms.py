"""How often a study calls two equally good methods different, and how often its intervals hold.

A study has 300 documents in 5 classes, and two representations that are drawn alike. The learner
gives each document its nearest class mean, and is really fitted on every fold. The peer is the
bootstrap over the test documents alone, with no allowance for the overlap or for the groups.
The truth is the learner's mean F1 on new documents, over new training sets of the folds' sizes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.shared import harness
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import Verdict, control_family
from conceptbag.evaluate.stats.sampling import class_f1, f1_averages
from conceptbag.learn.measures import Confusion
from conceptbag.splitting.stratified import stratified_folds

DOCUMENTS, CLASSES, FEATURES = 300, 5, 30
NEW_SETS = 30  # of training and test documents, for the truth


class Case(NamedTuple):
    folds: int = 3
    repeats: int = 1
    signal: float = 0.35
    shakiness: float = 0.0  # of each fit, as with a random mapping or a random start
    group_size: int = 1
    split: str = "folds"


CASES = {
    "3 folds": Case(),
    "3 folds, 5 repeats": Case(repeats=5),
    "10 folds": Case(folds=10),
    "one hold-out": Case(split="holdout"),
    "5 hold-outs": Case(split="holdout", repeats=5),
    "3 windows of time": Case(split="time"),
    "a weak signal": Case(signal=0.15),
    "a weak signal, 5 repeats": Case(signal=0.15, repeats=5),
    "an unsteady learner": Case(shakiness=0.8),
    "60 groups": Case(group_size=5),
}


def outcomes(case: Case, lead: float, seed: int) -> dict[str, bool]:
    rng, groups = np.random.default_rng(seed), np.arange(DOCUMENTS) // case.group_size
    labels = np.eye(CLASSES, dtype=bool)[groups % CLASSES]
    means = labels @ (case.signal * rng.standard_normal((CLASSES, FEATURES)))

    def draw(strength: float = 1) -> Any:
        own, shared = rng.standard_normal((2, DOCUMENTS, FEATURES))
        return strength * means + (own + shared[groups]) / 2**0.5

    def answers(view: Any, training: Any, tested: Any) -> Any:
        return nearest_mean(view[training], labels[training], tested, case, rng)

    views, parts = [draw(1 + lead), draw()], list(splits(case, labels, groups, seed))
    given = [np.vstack([answers(view, a, view[b]) for a, b in parts]) for view in views]
    tested = np.concatenate([test for _, test in parts])
    fold_of = np.repeat(range(len(parts)), [len(test) for _, test in parts])
    ratio = len(tested) / sum(len(training) for training, _ in parts)
    drawing = Drawing(groups[tested], fold_of, seed, ratio)
    plain = Drawing(np.arange(len(tested)), fold_of, seed, 0)
    truth, systems = csr_array(labels[tested]), list(map(csr_array, given))
    own, naive = (f1_averages(truth, systems, each) for each in (drawing, plain))
    classes = list(class_f1(truth, systems, drawing))
    new = [
        Confusion.of(labels, answers(draw(), parts[number % len(parts)][0], draw()))
        for number in range(NEW_SETS)
    ]
    micro = np.mean([each.pooled().f() for each in new])
    return {
        "overall": differ(zip(*(each.values() for each in own), strict=True)),
        "any_class": differ(classes),
        "peer": differ(zip(*(each.values() for each in naive), strict=True)),
        "covers": holds(own[1]["micro_f1"], micro),
        "covers_class": holds(classes[0][1], np.mean([each.f()[0] for each in new])),
        "peer_covers": holds(naive[1]["micro_f1"], micro),
    }


def splits(case: Case, labels: Any, groups: Any, seed: int) -> Iterator[tuple[Any, Any]]:
    """The training and the test rows of each fold."""
    if case.split == "time":
        windows = np.array_split(np.arange(DOCUMENTS), case.folds + 1)
        yield from ((np.arange(window[0]), window) for window in windows[1:])
        return
    for repeat in range(case.repeats):
        fold_of = stratified_folds(labels, groups, case.folds, 100 * seed + repeat)
        for fold in range(case.folds if case.split == "folds" else 1):
            yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)


def differ(pairs: Any) -> bool:
    gains = control_family([first.over(second) for first, second in pairs])
    return any(gain.verdict == Verdict.CLEAR for gain in gains)


def holds(figure: Any, truth: Any) -> bool:
    low, high = figure.interval()
    return bool(low <= truth <= high)


def nearest_mean(training: Any, labels: Any, tested: Any, case: Case, rng: Any) -> Any:
    means = labels.T @ training / labels.sum(axis=0)[:, None]
    means += case.shakiness * rng.random() * means.std() * rng.standard_normal(means.shape)
    scores = tested @ means.T - (means**2).sum(axis=1) / 2
    return scores == scores.max(axis=1, keepdims=True)


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--studies", type=int, default=200)
    count, rows = parser.parse_args().studies, []
    for name, case in CASES.items():
        equal = [outcomes(case, 0.0, seed) for seed in range(count)]
        found = [outcomes(case, 0.4, seed)["overall"] for seed in range(count // 2)]
        shares = {key: 100 * np.mean([each[key] for each in equal]) for key in equal[0]}
        rows.append({"case": name} | shares | {"finds_40%_more_signal": 100 * np.mean(found)})
    harness.show(rows)


if __name__ == "__main__":
    main()
