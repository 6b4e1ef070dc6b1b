"""How often the 95% intervals hold the truth, with few labels, small groups and extreme shares.

Each row pools several draws of the training texts, since one model's errors are in all its groups.
"""

import numpy as np

from benchmarks.shared import harness
from benchmarks.shares import replay

# A corpus, its number of labels, and the draws of those.
CASES = [("sst2", 200, 12), ("sst2", 1000, 6), ("20ng-bydate", 200, 3), ("goemotions", 2000, 2)]
# With a concentration of 0.02, nearly every share is 0 or 1.
MIXES = [(1.0, 10), (1.0, 100), (1.0, 2000), (0.02, 10), (0.02, 100), (0.02, 2000)]


def main() -> None:
    asked = replay.arguments(__doc__)
    for name, labels, draws in CASES:
        models, rows = [replay.replayed(name, asked, labels, seed) for seed in range(draws)], []
        for concentration, size in MIXES:
            rng, cells = np.random.default_rng(0), []
            for model in models:
                drawn = replay.draw(model.truth, concentration, 10, size, rng)
                share, low, high = replay.count(model, drawn.rows).in_groups.estimate
                holds = (replay.held(low, high, truth) for truth in drawn[1:])
                cells.append(np.array([*holds, high - low, ~np.isnan(share)]).reshape(4, -1))
            *figures, told = np.hstack(cells)
            own, population, width = (100 * each[told > 0].mean() for each in figures)
            rows.append(
                {"corpus": name, "labels": labels, "concentration": concentration, "size": size}
                | {"told": 100 * told.mean(), "holds own": own, "holds population": population}
                | {"width": width}
            )
        harness.show(rows)


if __name__ == "__main__":
    main()
