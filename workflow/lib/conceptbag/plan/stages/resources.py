"""The memory, threads and time that a job declares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from conceptbag.artifacts import load_record
from conceptbag.corpora.raw.files import suffix
from conceptbag.corpora.raw.sources import Source
from conceptbag.io import layout
from conceptbag.io.layout import Wildcards
from conceptbag.plan.plan import Plan
from conceptbag.plan.sizes import BASE_BYTES, FoldSize
from conceptbag.represent.steps import Step

_COMPRESSION = 4  # of an archive's text
_VOCABULARY_GROWTH = 30  # from its file to memory
_CHOOSING_MB = 600  # for the labelling loop's features, and the likeness of texts to each other
_ENCODER_MB = 3000
_BATCH_MB = 500  # for the texts that are labelled at once, with their terms and scores
_MODEL_GROWTH = 5  # from its folder to memory
_READ_WHOLE = (".json", ".bib", ".bibtex", ".yml", ".yaml", ".xlsx", ".xls", ".xlsb", ".ods")
_PARSED_GROWTH = 5  # of such a file
_MOST_CORES = 512  # of one machine
_PACKED = (".gz", ".tgz", ".zip", ".xlsx", ".bz2", ".xz")


def _input_mb(files: Any) -> float:
    """Raises FileNotFoundError until the inputs exist, on which Snakemake asks again later."""
    paths = set(map(Path, files))
    return sum(p.stat().st_size * (_COMPRESSION if p.suffix in _PACKED else 1) for p in paths) / 1e6


def memory_by_input(times: float, extra_mb: int = 0) -> Callable[..., int]:
    """For a job that comes before the texts are counted, or that only rewrites its inputs."""

    def mem_mb(wildcards: Wildcards, input: Any, attempt: int) -> int:
        return attempt * round(BASE_BYTES / 1e6 + extra_mb + times * _input_mb(input))

    return mem_mb


def minutes(wildcards: Wildcards, input: Any, attempt: int) -> int:
    """A generous limit, for a cluster's scheduler."""
    return attempt * round(20 + _input_mb(input))


def labelling_minutes(wildcards: Wildcards, attempt: int) -> int:
    """A part has at most so much text, but models differ a thousandfold in speed."""
    return attempt * 240


def _fold_size(input: Any) -> FoldSize:
    """The counts that are stored in the job's test part, or else in its training part."""
    paths = [Path(path) for path in input]
    for pattern in (layout.TEST, layout.TRAINING):
        if file := next((path for path in paths if path.name == Path(pattern).name), None):
            return _read_size(file, file.stat().st_mtime_ns)
    return FoldSize(*[1] * len(FoldSize._fields))  # it reads small tables only


@cache
def _read_size(file: Path, written: int) -> FoldSize:
    return FoldSize(*load_record(file, ["size"])["size"])


def _vocabulary_mb(source: Source) -> int:
    """A short line becomes many objects. A large file is XML or RDF, which is mostly markup."""
    size = _input_mb(filter(None, [source.vocabulary]))
    return round(min(_VOCABULARY_GROWTH * size, 1000 + 5 * size))


def _named_mb(input: Any) -> float:
    """The memory for the study's vocabulary, if the job reads it."""
    name = Path(layout.VOCABULARY).name
    return _VOCABULARY_GROWTH * _input_mb(path for path in input if Path(path).name == name)


@dataclass(frozen=True)
class Memory:
    """Megabytes for a job. A retry asks for more."""

    plan: Plan

    def corpus(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        extra_mb = _vocabulary_mb(self.plan.sources[wildcards.corpus])
        return memory_by_input(3, extra_mb)(wildcards, input, attempt)

    def vocabulary(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        extra_mb = _vocabulary_mb(self.plan.source_of(wildcards.study))
        return memory_by_input(3, extra_mb)(wildcards, input, attempt)

    def encoding(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        return memory_by_input(10, _ENCODER_MB)(wildcards, [input.corpus], attempt)

    def word_vectors(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        """A file of vectors is streamed, so its size does not count."""
        is_file = self.plan.word_sources(wildcards.study)[wildcards.vectors].file
        extra_mb = 1000 if is_file else _ENCODER_MB
        return memory_by_input(25, extra_mb)(wildcards, input.corpora, attempt)

    def step(self, kind: type[Step[Any]]) -> Callable[..., int]:
        """The most that any representation which needs the step holds on its way."""

        def mem_mb(wildcards: Wildcards, input: Any, attempt: int) -> int:
            size = _fold_size(input)
            users = self.plan.users(wildcards.study, self.plan.step(kind, wildcards).key)
            least = memory_by_input(3)(wildcards, input, 1) * 1e6 * (not kind.learns)
            most = max([least, *map(size.representing_memory, users)])
            return attempt * round(most / 1e6 + _named_mb(input))

        return mem_mb

    def learning(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        representation = self.plan.representation(wildcards.study, wildcards.representation)
        learner = self.plan.learner(wildcards.study, wildcards.learner)
        return attempt * round(_fold_size(input).learning_memory(representation, learner) / 1e6)

    def scoring(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        representation = self.plan.representation(wildcards.study, wildcards.representation)
        learners = self.plan.learners_of(wildcards.study, representation.name)
        size = _fold_size(input)
        kept = len(learners) * size.scores_bytes
        return attempt * round((size.candidate_memory(representation, learners) + kept) / 1e6)

    def auto(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        return attempt * round(_fold_size(input).auto_memory / 1e6 + _named_mb(input))

    def refitting(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        """For the automatic model, or for whichever candidate is the best."""
        study, size = self.plan.studies[wildcards.study], _fold_size(input)
        if study.auto:
            return self.auto(wildcards, input, attempt)
        needs = (size.candidate_memory(r, study.learners) for r in study.representations)
        return attempt * round(max(needs) / 1e6)

    def choosing(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        if not _fold_size(input).unlabelled:
            return self.tables(wildcards, input, attempt)
        return self.refitting(wildcards, input, attempt) + attempt * _CHOOSING_MB

    def reading(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        """For a file that is to be labelled. Most formats are read a batch at a time."""
        whole = (path for path in map(Path, input.own_files) if suffix(path) in _READ_WHOLE)
        return memory_by_input(_PARSED_GROWTH, _BATCH_MB)(wildcards, whole, attempt)

    def labelling(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        model_mb = _MODEL_GROWTH * _input_mb(Path(input.model).iterdir())
        encoder_mb = _ENCODER_MB * bool(self.plan.auto_encoder(wildcards.study))
        return self.reading(wildcards, input, attempt) + attempt * round(model_mb + encoder_mb)

    def tables(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        return attempt * round(_fold_size(input).table_memory / 1e6 + _named_mb(input))


def threads_by_size(wildcards: Wildcards, input: Any) -> int:
    """A thread for every 3,000 training documents: a small fit is better run beside others."""
    return min(8, 1 + _fold_size(input).training // 3000) if Path(input.training).exists() else 1


def encoding_threads(cores: int | None) -> int:
    """All the cores that were given. A cluster may have been given no limit."""
    return cores if cores and cores <= _MOST_CORES else 8


def word_vector_threads(plan: Plan, cores: int | None) -> Callable[..., int]:
    """One thread reads a file of word vectors, and an encoder takes all."""

    def threads(wildcards: Wildcards) -> int:
        is_file = plan.word_sources(wildcards.study)[wildcards.vectors].file
        return 1 if is_file else encoding_threads(cores)

    return threads


def labelling_threads(plan: Plan, cores: int | None) -> Callable[..., int]:
    """Parts are labelled side by side, but an encoder's threads share one copy of it."""

    def threads(wildcards: Wildcards) -> int:
        return encoding_threads(cores) if plan.auto_encoder(wildcards.study) else 1

    return threads


def learner_threads(plan: Plan) -> Callable[..., int]:
    """Only the label tree uses several threads."""

    def threads(wildcards: Wildcards, input: Any) -> int:
        is_tree = plan.learner(wildcards.study, wildcards.learner).takes_many_classes
        return threads_by_size(wildcards, input) if is_tree else 1

    return threads
