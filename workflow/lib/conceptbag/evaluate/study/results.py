"""A finished study's folder, read as tables and held-out predictions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.arrays.shortlists import keeping, row_numbers, with_values
from conceptbag.artifacts import load_record
from conceptbag.evaluate.errors.failed_classes import FailedClass, failed_classes
from conceptbag.evaluate.held_out import HeldOut, HeldOutReader
from conceptbag.evaluate.pooling import pooled
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import Verdict
from conceptbag.evaluate.study.described import described_candidate
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.evaluate.study.tuning import coarse_grid_means
from conceptbag.io import layout
from conceptbag.io.spreadsheets import as_written
from conceptbag.learn.measures import Confusion
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import Study
from conceptbag.splitting.folds import SCORED, Folds
from conceptbag.text.tokens import read_corpus_rows, read_description

Row = dict[str, Any]

_TEXT_COLUMNS = dict.fromkeys([*CANDIDATE, "class", "member"], str)
_DOCUMENTS_A_BATCH = 2000


class Candidate(NamedTuple):
    representation: str
    learner: str
    threshold: str

    @classmethod
    def of(cls, row: Any) -> "Candidate":
        return cls(*(row[key] for key in CANDIDATE))


class Outputs(NamedTuple):
    """Sparse, with a row for each tested document and a column for each scored class."""

    scores: Matrix  # a shortlist of the true classes and the given ones
    decisions: Matrix


@dataclass(frozen=True)
class Results:
    folder: Path
    study: Study

    def path(self, pattern: str, fold: int = 0, **wildcards: str) -> Path:
        """Where a result of `conceptbag.io.layout` is."""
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
        return self.table(layout.WARNINGS)["message"].tolist()

    @cached_property
    def comparisons(self) -> tuple[list[Row], dict[tuple[str, str], list[Row]]]:
        """The overall rows of the pairs that the study names, and each pair's classes."""
        overall, by_pair = [], defaultdict(list)
        for row in self.table(layout.COMPARISONS).to_dict("records"):
            row["verdict"] = Verdict(row["verdict"])
            if row["measure"] != "f1":
                overall.append(row)
                continue
            row["class"] = as_written(row["class"])
            by_pair[row["first"], row["second"]].append(row)
        return overall, dict(by_pair)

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
        """The best first, with what each candidate cost."""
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
        scores = pd.read_parquet(
            self.path(layout.SCORES), columns=columns + measures, filters=[("status", "==", SCORED)]
        )
        means = scores.dropna().groupby(columns, sort=False).mean().reset_index()
        return self._described(means.sort_values("f1", ascending=False, kind="stable"))

    @property
    def model_notes(self) -> list[str]:
        """What the saved automatic model learned from besides labels, and why."""
        file = self.path(f"{layout.MODEL}/{layout.MODEL_NOTES}")
        return file.read_text("utf-8").splitlines() if self.study.auto and file.exists() else []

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
    def names(self) -> dict[str, str]:
        """Those of all the vocabulary's classes; empty if the corpus has no `vocabulary`."""
        classes = self.path(layout.CLASSES)
        if not classes.exists() or "name" not in pd.read_csv(classes, nrows=0):
            return {}
        stored = load_record(self.path(layout.VOCABULARY), ["ids", "names"])
        return dict(zip(stored["ids"], stored["names"], strict=True))

    def by_examples(self, candidates: Sequence[Candidate]) -> list[tuple[dict[str, Any], ...]]:
        """For each band with test labels, each candidate's row."""
        rows = self.table(layout.BY_EXAMPLES).query("test_labels > 0").to_dict("records")
        own = ([row for row in rows if Candidate.of(row) == each] for each in candidates)
        return list(zip(*filter(None, own), strict=True))

    @cached_property
    def tested(self) -> Integers:
        """The places in `folds` of the tested documents, fold after fold."""
        return np.concatenate(self._reader.tested)

    @cached_property
    def drawing(self) -> Drawing:
        return self._reader.drawing(self.study.seed)

    @cached_property
    def first_repeat(self) -> "Results":
        """In which no document is tested twice, so that counts are of documents."""
        once = replace(self.study, evaluation=replace(self.study.evaluation, repeats=1))
        return self if once == self.study else Results(self.folder, once)

    @cached_property
    def truth(self) -> Matrix:
        return sparse_labels(self.folds.labels, self.classes)[self.tested]

    @cached_property
    def _reader(self) -> HeldOutReader:
        return HeldOutReader(self.folds, self._each_fold(layout.SPLIT))

    def _each_fold(self, pattern: str, **wildcards: str) -> list[str]:
        folds = range(self.study.evaluation.fold_count)
        return [str(self.path(pattern, fold, **wildcards)) for fold in folds]

    def held_out(self, candidate: Candidate) -> Iterator[HeldOut]:
        """Fold after fold, over all classes."""
        files = self._each_fold(layout.MODELS, **candidate._asdict())
        return self._reader.read([candidate[:2]], files)

    @cached_property
    def model(self) -> Candidate:
        """The model that the study saves, or else its best candidate."""
        auto, beta = bool(self.study.auto), self.study.evaluation.beta
        return Candidate(*described_candidate(auto, self.summary, self.folds, beta))

    @cached_property
    def model_result(self) -> HeldOut:
        """With a row for each of `tested`."""
        return pooled(self.held_out(self.model), self.model.threshold)

    def failed_classes(self, *candidates: Candidate) -> list[FailedClass]:
        """Of a candidate, and perhaps against a second, by the counts of the first repeat."""
        classes, counts = list(self.folds.statuses), []
        for each in candidates:
            folds = self.first_repeat.held_out(each)
            own = (Confusion.of(f.truth.labels, f.decisions(each.threshold)) for f in folds)
            counts.append(Confusion(*np.sum([np.array(c)[:, : len(classes)] for c in own], axis=0)))
        return failed_classes(classes, *counts)

    def texts(self, rows: Collection[int]) -> dict[int, str]:
        """Of some rows of the tokens table. The corpus goes by in batches, as it can be huge."""
        in_corpus = read_corpus_rows(self.path(layout.TOKENS))
        row_of, texts, start = {int(in_corpus[row]): row for row in rows}, {}, 0
        with pq.ParquetFile(self.corpus_file(self.study.corpus)) as corpus:
            for batch in corpus.iter_batches(_DOCUMENTS_A_BATCH, columns=["title", "text"]):
                for place in filter(row_of.__contains__, range(start, start + len(batch))):
                    parts = (column[place - start].as_py() for column in batch.columns)
                    texts[row_of[place]] = "\n".join(parts)
                start += len(batch)
        return texts

    def decisions(self, candidate: Candidate) -> Matrix:
        """Those of `outputs`."""
        return self.decisions_of([candidate])[0]

    def decisions_of(self, candidates: Sequence[Candidate]) -> list[Matrix]:
        """Candidates that differ only in their threshold share one reading of their files."""
        sharing = defaultdict(list)
        found: dict[Candidate, Matrix] = {}
        for candidate in candidates:
            sharing[candidate.representation, candidate.learner].append(candidate)
        for same in sharing.values():
            folds = self.held_out(same[0])
            given = [[fold.decisions(each.threshold) for each in same] for fold in folds]
            found.update(zip(same, map(self._stacked, zip(*given, strict=True)), strict=True))
        return [found[candidate] for candidate in candidates]

    def _stacked(self, given: Sequence[Matrix]) -> Matrix:
        """The scored classes' columns, fold after fold."""
        scored = np.flatnonzero([status == SCORED for status in self.folds.statuses.values()])
        width = len(self.folds.statuses)
        same = (own if own.shape[1] == width else own[:, :width] for own in given)
        return vstack(list(same), format="csr")[:, scored]

    def outputs(self, candidate: Candidate) -> Outputs:
        scores, decisions = [], []
        for fold in self.held_out(candidate):
            given = fold.decisions(candidate.threshold)
            cells = given + fold.truth.labels
            scores.append(fold.scored(with_values(cells, fold.scores_at(cells))))
            decisions.append(fold.scored(given))
        return Outputs(vstack(scores, format="csr"), vstack(decisions, format="csr"))

    def outputs_by_class(self, candidates: Mapping[int, Candidate]) -> Outputs:
        """Some columns, each from a candidate of its own. The others are empty."""
        columns_of = defaultdict(list)
        for column, candidate in candidates.items():
            columns_of[candidate].append(column)
        parts = [Outputs(*[csr_array(self.truth.shape, dtype=bool)] * 2)]
        for candidate, columns in columns_of.items():
            whole = self.outputs(candidate)
            parts.append(Outputs(*(keeping(m, np.isin(m.indices, columns)) for m in whole)))
        return Outputs(*map(_joined, zip(*parts, strict=True)))

    def best_by_class(self, scores: pd.DataFrame) -> list[dict[str, Any]]:
        """Each scored class's best row among some of `class_scores`."""
        best = scores.drop_duplicates("class").set_index("class")
        return best.loc[self.classes].to_dict("records")

    def best_representation(self, *kinds: str) -> Representation | None:
        ranked = map(self.representations.get, self.summary["representation"])
        return next((r for r in ranked if r and r.kind in kinds), None)


def _joined(matrices: Sequence[Matrix]) -> Matrix:
    """The entries of all in one matrix. A sum would drop the scores that are zero."""
    entries = ((matrix.data, row_numbers(matrix), matrix.indices) for matrix in matrices)
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return csr_array((values, (rows, columns)), matrices[0].shape)
