"""A model: a scorer from texts to scores, a rule from scores to labels, and held-out scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, is_sparse, with_values
from conceptbag.artifacts import Record
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.corpora.vocabularies.language_codes import ISO_CODES, UNDETERMINED, language_code
from conceptbag.errors import ConfigError
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.batches import in_batches
from conceptbag.models.excerpts import blended, excerpt, longest_read_whole
from conceptbag.models.glossary import Glossary
from conceptbag.models.origin import Origin
from conceptbag.models.precision.familiarity import Familiarity

NO_LABELS_TO_CHECK = (
    "The model learned from the classes' names, and no labelled text has checked it. To get an "
    "estimate, and to accept texts at a precision, label a random sample of 100 texts or more in "
    "the corpus's own file, and train again."
)


class Scorer(Protocol):
    """Takes raw texts to scores, which are texts by classes: dense, or a shortlist."""

    calibrated: ClassVar[bool]  # the scores are probabilities

    @property
    def exclusive(self) -> bool:
        """Whether a text has exactly one class, so that its probabilities share a sum of one."""

    @property
    def language(self) -> str: ...

    @property
    def encoder(self) -> str | None: ...

    @property
    def encoder_spec(self) -> Record | None:
        """The encoder's revision, and how it was read."""

    @property
    def dimensions(self) -> int: ...

    def embed(self, texts: Sequence[str], threads: int = 1) -> Floats:
        """The encoder's vectors, if there is one."""

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Matrix, Integers]:
        """The scores, and each text's number of known terms. `embeddings` spares the encoder."""

    def evidence(
        self, texts: Sequence[str], labels: list[int], embeddings: Floats | None = None
    ) -> Floats:
        """Like scores (texts by `labels`), but on a scale that does not flatten near certainty."""

    def member_shares(self) -> dict[str, Floats]:
        """Each member's share of each class's vote. Empty if there are no members."""

    def score_empty_row(self) -> Matrix:
        """Scores for a text with no terms, which can be had only if all parts fit each other."""

    def record(self) -> Record: ...

    @classmethod
    def from_record(cls, record: Record) -> "Scorer": ...


# Imported by name, since the ranker brings in numba, which takes a second to load.
_SCORERS = {
    "auto": ("conceptbag.auto.stacking.ensemble", "Ensemble"),
    "ranker": ("conceptbag.auto.ranking.ranker", "Ranker"),
    "candidate": ("conceptbag.models.candidate", "CandidateScorer"),
}


class Scored(NamedTuple):
    """A batch of texts as a model has read them."""

    texts: list[str]  # of a very long text, only its excerpt
    scores: Matrix
    known: Integers  # how many of each text's terms the model knows
    embeddings: Floats | None
    read_scores: Matrix  # those of `texts` alone, without a very long text's rest


@dataclass(frozen=True)
class Model:
    classes: list[Any]
    scorer: Scorer
    rule: DecisionRule
    held_out: HeldOutScores | None  # None in a model of format version 1
    names: list[str] | None = None  # of the classes, if they come from a vocabulary
    notes: list[str] = field(default_factory=list)  # what it learned from besides labels, and why
    origin: Origin | None = None  # None in a model of format version 1 to 3
    familiarity: Familiarity | None = None  # likewise
    glossary: Glossary | None = None  # the vocabulary's other languages, notations and so on

    @property
    def has_only_guesses(self) -> bool:
        """Whether it learned from the classes' names, with no labelled text to hold out."""
        return self.held_out is not None and not len(self.held_out.rows) and not self.familiarity

    @property
    def languages(self) -> list[str]:
        """The tags of the languages that the classes have names in, with that of `names` first.

        Names that state no language are taken to be in the texts'. If that is not known either,
        the tag is "und".
        """
        own = self.glossary and self.glossary.language
        own = own or ISO_CODES.get(self.scorer.language, UNDETERMINED)
        return list(dict.fromkeys([own, *(self.glossary.packed_names if self.glossary else ())]))

    def names_in(self, language: str | None) -> list[str] | None:
        """A class that has no name in this language keeps its usual one."""
        if not language:
            return self.names
        if self.glossary and (names := self.glossary.names_in(language, self.names or [])):
            return names
        if self.languages == [UNDETERMINED] or language_code(language) == self.languages[0]:
            return self.names
        known = ", ".join(f'"{tag}"' for tag in self.languages)
        raise ConfigError(
            f'This model\'s labels are in {known} only, and not in "{shortened(language)}". Ask '
            "for one of those, or for no language."
        )

    @property
    def notations(self) -> list[str] | None:
        """A notation is empty where a class has none. None if no class has any."""
        return self.glossary.notations if self.glossary else None

    def embed(self, texts: Sequence[str], threads: int = 1) -> Floats | None:
        return self.scorer.embed(texts, threads) if self.scorer.encoder else None

    def score_batch(
        self, texts: Sequence[str], embeddings: Floats | None = None, threads: int = 1
    ) -> Scored:
        """`embeddings` spares the encoder, and `threads` run it."""
        read = [self.excerpt(text, threads) for text in texts]
        cut = [row for row, text in enumerate(texts) if read[row] is not text]
        if embeddings is None:
            embeddings = self.embed(read, threads)
        elif cut and self.scorer.encoder:
            embeddings = embeddings.copy()
            embeddings[cut] = self.embed([read[row] for row in cut], threads)
        scores, known = self.scorer.score(read, embeddings)
        read_scores = scores
        if cut and self.scorer.calibrated:
            whole = [texts[row] for row in cut]
            scores = blended(scores, cut, self.scorer.score(whole, self.embed(whole, threads))[0])
        return Scored(read, scores, known, embeddings, read_scores)

    def score(self, texts: Sequence[str], threads: int = 1) -> tuple[Matrix, Integers]:
        """One batch's scores, and how many of each text's terms the model knows."""
        return self.score_batch(texts, threads=threads)[1:3]

    def score_all(
        self, texts: Sequence[str], embeddings: Floats | None = None, threads: int = 1
    ) -> Matrix:
        """Any number of texts' scores, worked out a batch at a time."""
        return self._stacked([own.scores for own in self._batches(texts, embeddings, threads)])

    def score_and_recognise(
        self, texts: Sequence[str], embeddings: Floats | None = None, threads: int = 1
    ) -> tuple[Matrix, Booleans]:
        """`score_all`, and whether each text is familiar."""
        scores, unfamiliar = [], [np.zeros(0, bool)]
        for scored in self._batches(texts, embeddings, threads):
            scores.append(scored.scores)
            unfamiliar.append(self.is_unfamiliar(scored))
        return self._stacked(scores), ~np.concatenate(unfamiliar)

    def excerpt(self, text: str, threads: int = 1) -> str:
        """What the model reads of a text: all, unless it is far longer than the training texts."""
        if len(text) <= self._longest_read_whole:
            return text
        return excerpt(text, partial(self._judge, threads=threads))

    @cached_property
    def _longest_read_whole(self) -> float:
        return longest_read_whole(self.origin) if self.familiarity else np.inf

    def _judge(self, passages: list[str], threads: int) -> tuple[Floats, Floats]:
        """The share of held-out texts that are less familiar, and the squared scores' sum."""
        assert self.familiarity
        embeddings = self.embed(passages, threads)
        scores = self.scorer.score(passages, embeddings)[0]
        usual = np.sort(self.familiarity.held_out)
        below = np.searchsorted(usual, self.familiarity.measure(passages, scores, embeddings))
        chances = self.between_0_and_1(scores)
        return 0.01 + below / max(1, len(usual)), 1e-9 + (chances * chances).sum(axis=1)

    def between_0_and_1(self, scores: Matrix) -> Matrix:
        """Probabilities stay as they are. Margins keep their order, and zero becomes a half."""
        if self.scorer.calibrated:
            return scores
        return with_values(scores, expit(scores.data)) if is_sparse(scores) else expit(scores)

    def is_unfamiliar(self, scored: Scored) -> Booleans:
        unfamiliar = (scored.known == 0) & (not self.scorer.encoder)
        if self.familiarity:
            texts, scores = scored.texts, scored.read_scores
            unfamiliar |= self.familiarity.is_unfamiliar(texts, scores, scored.embeddings)
        return unfamiliar

    def _batches(
        self, texts: Sequence[str], embeddings: Floats | None, threads: int
    ) -> Iterator[Scored]:
        for rows in in_batches(range(len(texts)), lambda row: len(texts[row])):
            vectors = None if embeddings is None else embeddings[rows]
            yield self.score_batch([texts[row] for row in rows], vectors, threads)

    def _stacked(self, scores: list[Matrix]) -> Matrix:
        if scores and is_sparse(scores[0]):
            return vstack(scores, format="csr")
        return np.vstack([np.empty((0, len(self.classes))), *scores])

    def member_weights(self) -> list[tuple[Any, str, float]]:
        """Each class, member and weight. A class's weights sum to one."""
        shares = self.scorer.member_shares()
        return [
            (name, member, round(float(shares[member][column]), 6))
            for column, name in enumerate(self.classes)
            for member in shares
        ]

    def record(self) -> Record:
        module = type(self.scorer).__module__
        return {
            "classes": self.classes,
            "names": self.names,
            "notes": self.notes,
            "kind": next(kind for kind, (own, _) in _SCORERS.items() if own == module),
            "scorer": self.scorer.record(),
            "rule": self.rule.record(),
            "held_out": self.held_out and self.held_out.record(),
            "origin": self.origin and self.origin.record(),
            "familiarity": self.familiarity and self.familiarity.record(),
        } | ({"glossary": self.glossary.record()} if self.glossary else {})

    @classmethod
    def from_record(cls, record: Record) -> Self:
        module, name = _SCORERS[record["kind"]]
        return cls(
            record["classes"],
            getattr(import_module(module), name).from_record(record["scorer"]),
            DecisionRule(**record["rule"]),
            record["held_out"] and HeldOutScores(**record["held_out"]),
            record["names"],
            record["notes"],
            record["origin"] and Origin.from_record(record["origin"]),
            record["familiarity"] and Familiarity.from_record(record["familiarity"]),
            Glossary(**record["glossary"]) if "glossary" in record else None,
        )
