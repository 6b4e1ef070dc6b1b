"""How often a file with no difference between its groups is said to have one.

In the rows with a shift, one class gives way to its rival in the largest group. An alarm is then
false if it is about any other class, and "found" is how often the shift is reported.
"""

import numpy as np

from benchmarks.shared import harness
from benchmarks.shares import replay
from conceptbag.arrays.matrices import Floats

FILES = 100
SIZES = [10, 20, 50, 100, 200, 400, 400, 800]  # of a file's groups
CHECKED = 400


def chances_of_texts(model: replay.Replayed, shifts: bool) -> tuple[Floats, list[int]]:
    """With a shift, the texts of the most confused class become those of its rival."""
    chances = np.ones(len(model.truth))
    if not shifts:
        return chances / chances.sum(), []
    confusions = model.truth.T @ model.scores * (1 - np.eye(model.truth.shape[1]))
    one, other = map(int, np.unravel_index(confusions.argmax(), confusions.shape))
    chances[model.truth[:, one]] = 0
    chances[model.truth[:, other]] += model.truth[:, one].sum() / model.truth[:, other].sum()
    return chances / chances.sum(), [one, other]


def main() -> None:
    asked, rows = replay.arguments(__doc__), []
    cases = [(name, 0, False, 0) for name in ("sst2", "20ng-bydate", "goemotions")]
    cases += [("20ng-bydate", labels, True, 0) for labels in (0, 500)]
    cases += [(name, 0, False, CHECKED) for name in ("sst2", "20ng-bydate")]
    for name, labels, shifts, checks in cases:
        model, rng = replay.replayed(name, asked, labels), np.random.default_rng(0)
        usual, (shifted, changed) = (
            chances_of_texts(model, False)[0],
            chances_of_texts(model, shifts),
        )
        false = found = 0
        for _ in range(FILES):
            groups = [
                rng.choice(len(usual), size, p=shifted if size == max(SIZES) else usual)
                for size in SIZES
            ]
            shares = replay.count(model, groups, rng.permutation(sum(SIZES))[:checks].tolist())
            columns = {own.column for own in shares.differences.clear}
            false, found = (
                false + bool(columns - set(changed)),
                found + bool(columns & set(changed)),
            )
        case = {"corpus": name, "trained on": labels or "all", "shift": shifts, "checked": checks}
        rows.append(case | {"false alarms": false / FILES, "found": found / FILES})
    harness.show(rows)


if __name__ == "__main__":
    main()
