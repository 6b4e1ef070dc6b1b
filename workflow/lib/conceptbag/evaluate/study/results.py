"""A study's folder, read as tables and held-out predictions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy.sparse import vstack

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.arrays.shortlists import keeping
from conceptbag.artifacts import Record, load_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.held_out import HeldOut, HeldOutReader
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import Verdict
from conceptbag.evaluate.study.described import best_candidate, saved_threshold
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.io import layout
from conceptbag.io.spreadsheets import as_written
from conceptbag.learn.fold_scores import load_scores
from conceptbag.represent.kinds.words import Words
from conceptbag.represent.representation import Representation
from conceptbag.settings.study import AUTO, Study
from conceptbag.splitting.folds import SCORED, Folds
from conceptbag.text.tokens import read_corpus_rows, read_description

Kind = TypeVar("Kind")
Row = dict[str, Any]

# These hold users' words, which stay as written, even "NA" or "007".
_TEXT_COLUMNS = (
    *CANDIDATE,
    *("class", "name", "member", "id", "text", "labels", "doubted", "coder", "votes"),
    *("given", "given_names", "suggested", "suggested_names"),
    *("true", "true_name", "predicted", "predicted_name"),
    *("example_1_id", "example_1", "example_2_id", "example_2"),
)
_DOCUMENTS_A_BATCH = 2000


class Candidate(NamedTuple):
    representation: str
    learner: str
    threshold: str

    @classmethod
    def of(cls, row: Any) -> "Candidate":
        return cls(*(row[key] for key in CANDIDATE))


@dataclass(frozen=True)
class Results:
    """Reads a file only when asked for what is in it, so a job needs no others as its inputs."""

    folder: Path  # results/{study}
    study: Study
    separator: str = ";"  # between the labels in a cell of the corpus
    has_names: bool = False  # the corpus has a `vocabulary`
    has_tree: bool = False  # the corpus has a `mesh_tree`

    @classmethod
    def of_job(cls, folder: Path, settings: Mapping[str, Any]) -> Self:
        separator = settings["label_separator"] or cls.separator
        return cls(
            folder, settings["study"], separator, settings["vocabulary"], settings["mesh_tree"]
        )

    def path(self, pattern: str, fold: int = 0, **wildcards: object) -> Path:
        """Where a result of `conceptbag.io.layout` is."""
        filled = layout.fill(pattern, study=self.folder.name, fold=fold, **wildcards)
        return self.folder.parent / Path(filled).relative_to(layout.RESULTS)

    def corpus_file(self, name: str) -> Path:
        return self.path(layout.CORPUS, corpus=name)

    def table(self, pattern: str) -> pd.DataFrame:
        """One of the study's CSV files. An empty cell is NaN, or "" in a column of texts."""
        types = dict.fromkeys(_TEXT_COLUMNS, str) | {"alike": bool, "strong": bool}
        table = pd.read_csv(self.path(pattern), dtype=types, keep_default_na=False, na_values=[""])
        for name in table.columns.intersection(_TEXT_COLUMNS):
            table[name] = table[name].fillna("").map(as_written)
        return table

    @cached_property
    def named_pairs(self) -> tuple[list[Row], dict[tuple[str, str], list[Row]]]:
        """The overall rows of the pairs that the study names, and each pair's classes."""
        overall, by_pair = [], defaultdict(list)
        rows = self.table(layout.COMPARISONS).to_dict("records") if self.study.compare else []
        for row in rows:
            row["verdict"] = Verdict(row["verdict"])
            if row["measure"] == "f1":
                by_pair[row["first"], row["second"]].append(row)
            else:
                overall.append(row)
        return overall, dict(by_pair)

    @cached_property
    def representations(self) -> dict[str, Representation]:
        return {r.name: r for r in self.study.representations}

    @cached_property
    def word_representations(self) -> list[str]:
        """The bags of words: those whose features are words, all or a selection."""
        bags = (r for r in self.study.representations if isinstance(r, Words))
        return [r.name for r in bags if not r.projects]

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
    def min_documents(self) -> list[int]:
        """The values that the folds' training parts have, in rising order."""
        parts = (load_record(file, ["min_documents"]) for file in self.fold_files(layout.TRAINING))
        return sorted({part["min_documents"] for part in parts})

    @cached_property
    def vocabulary(self) -> Vocabulary | None:
        """The corpus's `vocabulary`, or else its MeSH tree."""
        has_one = self.has_names or self.has_tree
        return Vocabulary.load(self.path(layout.VOCABULARY)) if has_one else None

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each class of the corpus's `vocabulary`, by its id."""
        named = self.vocabulary if self.has_names else None
        return dict(zip(named.ids, named.names, strict=True)) if named else {}

    def by_examples(self, candidates: Sequence[Candidate]) -> list[tuple[dict[str, Any], ...]]:
        """For each band with test labels, each candidate's row."""
        rows = self.table(layout.BY_EXAMPLES).query("test_labels > 0").to_dict("records")
        own = ([row for row in rows if Candidate.of(row) == each] for each in candidates)
        return list(zip(*filter(None, own), strict=True))

    @cached_property
    def tested(self) -> Integers:
        """The places in `folds` of the tested documents, fold after fold."""
        return np.concatenate(self.reader.tested)

    @cached_property
    def drawing(self) -> Drawing:
        return self.reader.drawing(self.study.seed)

    @cached_property
    def first_repeat(self) -> Self:
        """In which no document is tested twice, so that counts are of documents."""
        once = replace(self.study, evaluation=replace(self.study.evaluation, repeats=1))
        return self if once == self.study else replace(self, study=once)

    @cached_property
    def truth(self) -> Matrix:
        """Sparse labels: the `tested` documents by the scored `classes`."""
        return sparse_labels(self.folds.labels, self.classes)[self.tested]

    @cached_property
    def reader(self) -> HeldOutReader:
        return HeldOutReader(self.folds, self.fold_files(layout.TEST))

    def fold_files(self, pattern: str, **wildcards: object) -> list[str]:
        folds = range(self.study.evaluation.fold_count)
        return [str(self.path(pattern, fold, **wildcards)) for fold in folds]

    def fitted(self, representation: str, learner: str, keys: list[str]) -> Iterator[Record]:
        """Some fields of a learner's `FoldScores`, for each fold in turn."""
        files = self.fold_files(layout.TEST_SCORES, representation=representation)
        return (load_scores(file, learner, keys) for file in files)

    def held_out(self, candidate: Candidate, share: float = 1.0) -> Iterator[HeldOut]:
        """Each fold's predictions. A `share` under 1 is that of a point of the learning curve."""
        pattern = layout.TEST_SCORES if share == 1 else layout.CURVE_SCORES
        return self.all_held_out(layout.fill(pattern, share=share), [candidate[:2]])

    def all_held_out(
        self, pattern: str = layout.TEST_SCORES, candidates: Sequence[tuple[str, str]] = ()
    ) -> Iterator[HeldOut]:
        """Each fold's predictions, for one candidate after another. By default, for all."""
        for name, learner in candidates or self.study.candidates:
            files = self.fold_files(pattern, representation=name, learner=learner)
            yield from self.reader.read(name, learner, files)

    @cached_property
    def model(self) -> Candidate:
        """The model that the study saves, or else its best candidate."""
        if not self.study.auto:
            return Candidate(*best_candidate(str(self.path(layout.SUMMARY))))
        listed, beta = list(map(str, self.study.thresholds)), self.study.evaluation.beta
        return Candidate(AUTO, AUTO, saved_threshold(listed, self.folds, beta))

    @property
    def has_log_odds(self) -> bool:
        """Whether the `model` is a label tree, whose scores can be shown as probabilities."""
        kinds = {learner.name: learner.kind for learner in self.study.learners}
        return kinds.get(self.model.learner) == "label-tree"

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

    def decisions(self, candidates: Sequence[Candidate]) -> list[Matrix]:
        """Each candidate's labels, shaped as `truth`. Its thresholds share one reading of files."""
        sharing = defaultdict(list)
        found: dict[Candidate, Matrix] = {}
        for candidate in candidates:
            sharing[candidate.representation, candidate.learner].append(candidate)
        for same in sharing.values():
            folds = self.held_out(same[0])
            given = [[fold.decisions(each.threshold) for each in same] for fold in folds]
            found.update(zip(same, map(self.stacked, zip(*given, strict=True)), strict=True))
        return [found[candidate] for candidate in candidates]

    def stacked(self, by_fold: Iterable[Matrix]) -> Matrix:
        """The folds' decisions as one matrix, shaped as `truth`."""
        scored = np.flatnonzero([status == SCORED for status in self.folds.statuses.values()])
        width = len(self.folds.statuses)
        same = (own if own.shape[1] == width else own[:, :width] for own in by_fold)
        return vstack(list(same), format="csr")[:, scored]

    def decisions_by_class(self, candidates: Sequence[Candidate]) -> Matrix:
        """Shaped as `truth`, with each class's column from a candidate of its own."""
        columns_of, parts = defaultdict(list), []
        for column, candidate in enumerate(candidates):
            columns_of[candidate].append(column)
        for candidate, columns in columns_of.items():
            (given,) = self.decisions([candidate])
            parts.append(keeping(given, np.isin(given.indices, columns)))
        return sum(parts[1:], parts[0])

    def best_representation(self, *kinds: type[Kind]) -> Kind | None:
        ranked = map(self.representations.get, self.summary["representation"])
        return next((r for r in ranked if isinstance(r, kinds)), None)
