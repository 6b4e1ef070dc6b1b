"""Choose one setting for all classes, so that their scores stay on one scale.

The default stays unless another setting leads it by more than one standard error of their
difference, paired over the held-out documents.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from conceptbag.learn.tuning.merit import Tally, clear_best
from conceptbag.learn.tuning.search import Choice, Search, Trace

_ENOUGH_TO_CHOOSE = 15_000  # held-out documents


@dataclass
class SharedSearch:
    """Knows a setting by its place in the grid, since each matrix's grid is scaled to its rows."""

    rules: Sequence[str]
    standard_errors: float = 1.0  # by which a setting must lead the default
    _place: int = 0
    _traces: dict[int, Trace] = field(default_factory=lambda: defaultdict(list))

    def run(self, searches: Iterable[tuple[list[int], Search]]) -> None:
        """Choose the setting. There is a search for each matrix of features, with its classes."""
        tallies: list[Tally] = []
        for classes, search in searches:
            search = search.with_first_folds(_ENOUGH_TO_CHOOSE)
            grid = search.trainer.coarse_grid()
            if len(grid) == 1:
                return
            default = grid.index(search.trainer.default_point())
            tallies = tallies or [Tally(len(search.truth), self.rules, search.beta) for _ in grid]
            for label, path, path_scores, path_f in search.held_out(dict.fromkeys(classes, grid)):
                for point, scores, f in zip(path, path_scores, path_f, strict=True):
                    tallies[grid.index(point)].add(search.truth[:, label], scores)
                    self._traces[label].append((0, point, f))
            del search  # the next class's Gram matrix needs the room
        merits = [tally.merit() for tally in tallies]
        self._place = clear_best(merits, default, self.standard_errors)

    def choices(self, classes: list[int], search: Search) -> dict[int, Choice]:
        """Each class's choice. Scores are made again, as those of all settings would not fit."""
        point = search.trainer.coarse_grid()[self._place]
        return {
            label: Choice(point, scores[0], self._traces[label] or [(0, point, f[0])])
            for label, _, scores, f in search.held_out({label: [point] for label in classes})
        }
