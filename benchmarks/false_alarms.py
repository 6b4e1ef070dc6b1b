"""How often `compare` calls two equally good methods different, and finds a true difference.

A study has 300 documents in 5 classes, and two representations that are drawn alike. The learner
gives each document its nearest class mean, and is really fitted on every fold. The peer is the
bootstrap over the test documents alone, with no allowance for the overlap or for the groups.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

import harness
from conceptbag.evaluate.bootstrap import Drawing, examples_by_class
from conceptbag.evaluate.gains import LEAST_EXAMPLES, Verdict, control_family
from conceptbag.evaluate.sampling import of_classes, over_scored_classes
from conceptbag.splits import stratified_folds

DOCUMENTS, CLASSES, FEATURES = 300, 5, 30


class Case(NamedTuple):
    folds: int = 3
    repeats: int = 1
    signal: float = 0.35
    shakiness: float = 0.0  # of each fit, as with a random mapping or a random start
    group_size: int = 1
    tested: int = 100  # of the folds


CASES = {
    "3 folds": Case(),
    "3 folds, 5 repeats": Case(repeats=5),
    "10 folds": Case(folds=10),
    "one hold-out": Case(tested=1),
    "a weak signal": Case(signal=0.15),
    "a weak signal, 5 repeats": Case(signal=0.15, repeats=5),
    "an unsteady learner": Case(shakiness=0.8),
    "60 groups": Case(group_size=5),
}


def alarms(case: Case, lead: float, seed: int) -> list[bool]:
    """Whether any overall test is significant, whether any class's is, and the peer's overall."""
    rng, groups = np.random.default_rng(seed), np.arange(DOCUMENTS) // case.group_size
    labels = np.eye(CLASSES, dtype=bool)[groups % CLASSES]
    means = case.signal * rng.standard_normal((CLASSES, FEATURES))
    views = []
    for strength in (1 + lead, 1):
        own, shared = rng.standard_normal((2, DOCUMENTS, FEATURES))
        views.append(strength * labels @ means + (own + shared[groups]) / 2**0.5)
    rows, given = [], []
    for repeat in range(case.repeats):
        fold_of = stratified_folds(labels, groups, case.folds, 100 * seed + repeat)
        for fold in range(min(case.folds, case.tested)):
            rows.append(np.flatnonzero(fold_of == fold))
            given.append([nearest_mean(view, labels, fold_of == fold, case, rng) for view in views])
    tested, fold_of = np.concatenate(rows), np.repeat(range(len(rows)), list(map(len, rows)))
    systems = [csr_array(np.vstack(own)) for own in zip(*given, strict=True)]
    drawing = Drawing(groups[tested], fold_of, seed, 1 / case.folds)
    plain = Drawing(np.arange(len(tested)), fold_of, seed, 0)
    results, naive = (
        SimpleNamespace(truth=csr_array(labels[tested]), drawing=own) for own in (drawing, plain)
    )
    examples = examples_by_class(results.truth, drawing.groups)
    classes = of_classes(results, systems, np.flatnonzero(examples >= LEAST_EXAMPLES), examples)  # type: ignore[arg-type]
    families = [
        overall_gains(results, systems),
        [first.over(second, drawing.overlap) for first, second in classes],
        overall_gains(naive, systems),
    ]
    return [any(gain.verdict == Verdict.CLEAR for gain in control_family(own)) for own in families]


def overall_gains(results: Any, systems: list[Any]) -> list[Any]:
    first, second = over_scored_classes(results, systems)
    return [first[name].over(second[name], results.drawing.overlap) for name in first]


def nearest_mean(view: Any, labels: Any, is_tested: Any, case: Case, rng: Any) -> Any:
    means = labels[~is_tested].T @ view[~is_tested] / labels[~is_tested].sum(axis=0)[:, None]
    means += case.shakiness * rng.random() * means.std() * rng.standard_normal(means.shape)
    scores = view[is_tested] @ means.T - (means**2).sum(axis=1) / 2
    return scores == scores.max(axis=1, keepdims=True)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--studies", type=int, default=400)
    count, rows = parser.parse_args().studies, []
    with ProcessPoolExecutor(harness.CORES) as workers:
        for name, case in CASES.items():
            false, true = (
                100 * np.mean(list(workers.map(partial(alarms, case, lead), range(n))), axis=0)
                for lead, n in ((0.0, count), (0.4, count // 8))
            )
            rows.append(
                {"case": name, "overall": false[0], "any_class": false[1], "peer": false[2]}
                | {"finds_40%_more_signal": true[0]}
            )
    harness.show(rows)


if __name__ == "__main__":
    main()
