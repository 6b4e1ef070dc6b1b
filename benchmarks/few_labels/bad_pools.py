"""What the automatic model gains or loses by pools such as users have, on training documents alone.

Each figure is the change in micro-F1 from the same model with no pool, as the mean of the draws
and, in brackets, the worst. A fifth of the training set judges.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled

# The examples of each class, and the corpus that off-topic texts come from.
CASES = {
    "20ng-bydate": (8, "reuters-90"),
    "ohsumed-single": (8, "20ng-bydate"),
    "banking77": (5, "clinc150"),
    "sst2": (16, "goemotions"),
    "ohsumed-multi": (8, "reuters-90"),
    "goemotions": (8, "sst2"),
}
DRAWS, POOL, JUDGED = 3, 3000, 2000
FIRST_SEED = 10  # the model was developed on other draws


def pools(rest: Labelled, foreign: list[str], seed: int) -> Iterator[tuple[str, list[str]]]:
    rng, labels = np.random.default_rng(seed), rest.matrix()
    texts, others = np.array(rest.texts, object), np.array(foreign, object)

    def some(of: np.ndarray, count: int) -> list[str]:
        return rng.permutation(of)[:count].tolist()

    is_big = labels[:, rng.choice(np.argsort(-labels.sum(axis=0))[:5])]
    half = min(is_big.sum(), (~is_big).sum(), POOL // 2)
    size = min(len(texts), POOL)
    is_lacking = labels[:, rng.permutation(labels.shape[1])[::2]].any(axis=1)
    yield "as_it_comes", some(texts, size)
    yield "one_class_half", some(texts[is_big], half) + some(texts[~is_big], half)
    yield "third_off_topic", some(texts, size - size // 3) + some(others, size // 3)
    yield "half_the_classes", some(texts[~is_lacking], size)
    yield "all_off_topic", some(others, size // 3)


def main() -> None:
    arguments, rows = harness.parser(__doc__, folder=False).parse_args(), []
    for name, (each, other) in CASES.items():
        fitting, judged = corpora.split(name, arguments.corpora_dir)[0].divided()
        judged = judged.where(np.random.default_rng(0).permutation(len(judged.texts)) < JUDGED)
        foreign = corpora.split(other, arguments.corpora_dir)[0].texts
        alone, changes = [], dict[str, list[float]]()
        for seed in range(FIRST_SEED, FIRST_SEED + DRAWS):
            labelled, rest = fitting.draw(each, seed)
            alone.append(judged.micro_f1(labelled.fit()))
            for kind, pool in pools(rest, foreign, seed):
                change = judged.micro_f1(labelled.fit(pool)) - alone[-1]
                changes.setdefault(kind, []).append(change)
        shown = {kind: f"{np.mean(own):+.1f} ({min(own):+.1f})" for kind, own in changes.items()}
        rows.append({"corpus": name, "no_pool": np.mean(alone)} | shown)
    harness.show(rows)


if __name__ == "__main__":
    main()
