"""Each candidate's held-out scores, beside the truth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conceptbag.artifacts import load_record
from conceptbag.matrices import Booleans, Floats
from conceptbag.splits import Split


@dataclass(frozen=True)
class HeldOut:
    representation: str
    learner: str
    fold: int
    split: Split
    scores: Floats
    tuned_decisions: Booleans
    dimensions: int

    def decisions(self, threshold: str) -> Booleans:
        return self.scores > 0 if threshold == "zero" else self.tuned_decisions


def read_held_out(
    candidates: Sequence[Sequence[str]], model_files: Sequence[str], split_files: Sequence[str]
) -> Iterator[HeldOut]:
    """`model_files` has each candidate's folds in turn."""
    splits = [Split.load(path) for path in split_files]
    files = iter(model_files)
    for representation, learner in candidates:
        for fold, split in enumerate(splits):
            parts = load_record(next(files), only=("scores", "tuned_decisions", "dimensions"))
            yield HeldOut(representation, learner, fold, split, **parts)
