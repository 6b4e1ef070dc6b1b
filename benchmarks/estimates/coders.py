"""How often the intervals of Krippendorff's alpha hold, on simulated coders.

A coder gives a text its true labels, or with some chance those of a random other text. That chance
differs from text to text. The truth is the alpha of 200,000 such texts. A simulated model is as
good as a coder, so each time that it is called better or worse is a false alarm.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.shared import harness
from conceptbag.evaluate.coders.alpha import Alphas, Coincidences
from conceptbag.evaluate.stats.gains import Verdict

SHARES = np.array([0.4, 0.25, 0.2, 0.1, 0.05])  # of the classes
MANY_TEXTS = 200_000


class Case(NamedTuple):
    texts: int
    carelessness: float = 0.12
    most_coders: int = 2
    several_labels: bool = False


CASES = {
    "20 texts": Case(20),
    "100 texts": Case(100),
    "1,000 texts": Case(1000),
    "100 texts, careful coders": Case(100, carelessness=0.02),
    "100 texts, careless coders": Case(100, carelessness=0.5),
    "100 texts, 2 to 6 coders": Case(100, most_coders=6),
    "100 texts, several labels": Case(100, most_coders=3, several_labels=True),
}


def simulated(case: Case, rng: Any) -> tuple[Coincidences, Coincidences]:
    """Those of the coders with each other, and of the model with the coders."""

    def labels(*shape: int) -> Any:
        if case.several_labels:
            return rng.random((*shape, len(SHARES))) < SHARES
        return np.eye(len(SHARES), dtype=bool)[rng.choice(len(SHARES), shape, p=SHARES)]

    shape = (case.most_coders + 1, case.texts)
    errs = rng.random(shape) < 2 * case.carelessness * rng.random(case.texts)
    model, *answers = np.where(errs[..., None], labels(*shape), labels(case.texts)).astype(float)
    coders = rng.integers(2, case.most_coders + 1, case.texts).astype(float)
    counts = csr_array(sum(own * (at < coders)[:, None] for at, own in enumerate(answers)))
    return Coincidences.among(counts, coders), Coincidences.between(
        csr_array(model), counts, coders
    )


def per_cent_held(found: list[Alphas], truth: Alphas, entries: slice) -> float:
    low, high = (np.array([getattr(own, end)[entries] for own in found]) for end in ("low", "high"))
    holds = (low <= truth.alpha[entries]) & (truth.alpha[entries] <= high)
    return float(100 * holds[~np.isnan(low)].mean())


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--samples", type=int, default=1000)
    count, rng, rows = parser.parse_args().samples, np.random.default_rng(0), []
    for name, case in CASES.items():
        truth = simulated(case._replace(texts=MANY_TEXTS), rng)[0].alphas()
        samples = [simulated(case, rng) for _ in range(count)]
        of_coders, of_model = (
            [own.alphas() for own in side] for side in zip(*samples, strict=True)
        )
        alarms = [model.over(coders).verdict == Verdict.CLEAR for coders, model in samples]
        rows.append(
            {
                "case": name,
                "true_alpha": truth.alpha[0],
                "all_classes": per_cent_held(of_coders, truth, slice(1)),
                "a_class": per_cent_held(of_coders, truth, slice(1, None)),
                "the_model": per_cent_held(of_model, truth, slice(1)),
                "false_alarms": 100 * np.mean(alarms),
            }
        )
    harness.show(rows)


if __name__ == "__main__":
    main()
