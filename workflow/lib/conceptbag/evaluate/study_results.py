"""A finished study's folder, read as tables and held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from conceptbag import layout
from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.tables import CANDIDATE
from conceptbag.evaluate.tuning import coarse_grid_means
from conceptbag.matrices import Booleans, Floats, Integers
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import Study
from conceptbag.splits import NEVER_HELD_OUT, label_matrix
from conceptbag.text.tokens import read_description

_TEXT_COLUMNS = dict.fromkeys([*CANDIDATE, "class", "member"], str)


class Candidate(NamedTuple):
    representation: str
    learner: str
    threshold: str

    @classmethod
    def of(cls, row: Any) -> "Candidate":
        return cls(*(row[key] for key in CANDIDATE))


class Outputs(NamedTuple):
    """A row for each tested document, and a column for each scored class."""

    scores: Floats
    decisions: Booleans


@dataclass(frozen=True)
class Results:
    folder: Path
    study: Study

    def path(self, pattern: str, fold: int = 0, **wildcards: str) -> Path:
        """Where a result of `conceptbag.layout` is."""
        filled = layout.fill(pattern, study=self.folder.name, fold=fold, **wildcards)
        return self.folder.parent / Path(filled).relative_to(layout.RESULTS)

    def corpus_file(self, name: str) -> Path:
        return self.path(layout.CORPUS, corpus=name)

    def table(self, pattern: str) -> pd.DataFrame:
        """Only an empty cell is missing: "NA" and "007" can be names."""
        path = self.path(pattern)
        return pd.read_csv(path, dtype=_TEXT_COLUMNS, keep_default_na=False, na_values=[""])

    @property
    def warnings(self) -> list[str]:
        """Empty if the folder has no such table."""
        has_table = self.path(layout.WARNINGS).exists()
        return self.table(layout.WARNINGS)["message"].tolist() if has_table else []

    def coarse_grid(self, representation: str, learner: str) -> pd.DataFrame:
        wanted = {"representation": representation, "learner": learner, "stage": "coarse"}
        tried = pd.read_parquet(
            self.path(layout.TUNING),
            columns=["fold", "class", "gamma", "J", "C", "f"],
            filters=[(column, "==", value) for column, value in wanted.items()],
        )
        return coarse_grid_means(tried)

    @cached_property
    def representations(self) -> dict[str, Representation]:
        return {r.name: r for r in self.study.representations}

    @cached_property
    def word_representations(self) -> list[str]:
        """The bags of words: those whose features are words, all or a selection."""
        bags = (r for r in self.study.representations if r.kind == "bow")
        return [r.name for r in bags if r.reduce == "none" or r.selects]

    def _described(self, table: pd.DataFrame) -> pd.DataFrame:
        """A family is a method at any size, or a representation that has no size to choose."""
        families = {name: r.family or name for name, r in self.representations.items()}
        names = table["representation"]
        return table.assign(
            family=[families.get(name, name) for name in names],
            is_words=names.isin(self.word_representations),
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The best micro-F1 first, with what each candidate cost."""
        costs = self.table(layout.COSTS)
        return self._described(self.table(layout.SUMMARY).merge(costs, "left", CANDIDATE[:2]))

    @cached_property
    def upper_bounds(self) -> pd.DataFrame:
        """Tuned on the test set. They are only ever shown, and with that warning."""
        if not self.study.upper_bound_candidates:
            return self.summary[:0]
        return self._described(self.table(layout.UPPER_BOUNDS))

    @cached_property
    def class_scores(self) -> pd.DataFrame:
        """Means over folds for each scored class and candidate, with the best F1 first."""
        measures = ["precision", "recall", "f1"]
        columns = ["class", *CANDIDATE]
        scores = pd.read_parquet(self.path(layout.SCORES), columns=columns + measures)
        means = scores.dropna().groupby(columns, sort=False).mean().reset_index()
        return self._described(means.sort_values("f1", ascending=False, kind="stable"))

    @cached_property
    def folds(self) -> Folds:
        return Folds.load(self.path(layout.FOLDS))

    @cached_property
    def classes(self) -> list[str]:
        """The scored classes, in the order of every matrix's columns."""
        return self.folds.scored_classes

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """Every class, the largest first."""
        sizes = read_description(self.path(layout.TOKENS))["class_sizes"]
        return dict(sorted(sizes.items(), key=lambda item: -item[1]))

    @cached_property
    def tested(self) -> Integers:
        """The places in `folds` of the tested documents, fold after fold."""
        order = np.argsort(self.folds.fold_of, kind="stable")
        return order[self.folds.fold_of[order] != NEVER_HELD_OUT]

    @cached_property
    def truth(self) -> Booleans:
        return label_matrix(self.folds.labels, self.classes)[self.tested]

    @cached_property
    def _reader(self) -> HeldOutReader:
        return HeldOutReader(self.folds, self._each_fold(layout.SPLIT))

    def _each_fold(self, pattern: str, **wildcards: str) -> list[str]:
        folds = range(self.study.evaluation.fold_count)
        return [str(self.path(pattern, fold, **wildcards)) for fold in folds]

    def outputs(self, candidate: Candidate) -> Outputs:
        files = self._each_fold(layout.MODELS, **candidate._asdict())
        folds = list(self._reader.read([candidate[:2]], files))
        decisions = [fold.scored(fold.decisions(candidate.threshold)) for fold in folds]
        return Outputs(
            np.vstack([fold.scored(fold.scores) for fold in folds]), np.vstack(decisions)
        )

    def outputs_by_class(self, candidates: Sequence[Candidate]) -> Outputs:
        """Each class's column comes from a candidate of its own."""
        mixed = Outputs(np.empty(self.truth.shape, np.float32), np.empty_like(self.truth))
        for candidate in dict.fromkeys(candidates):
            columns = [place for place, own in enumerate(candidates) if own == candidate]
            for whole, part in zip(mixed, self.outputs(candidate), strict=True):
                whole[:, columns] = part[:, columns]
        return mixed

    def best_by_class(self, scores: pd.DataFrame) -> list[dict[str, Any]]:
        """Each scored class's best row among some of `class_scores`."""
        best = scores.drop_duplicates("class").set_index("class")
        return best.loc[self.classes].to_dict("records")

    def best_representation(self, *kinds: str) -> Representation | None:
        ranked = map(self.representations.get, self.summary["representation"])
        return next((r for r in ranked if r and r.kind in kinds), None)
