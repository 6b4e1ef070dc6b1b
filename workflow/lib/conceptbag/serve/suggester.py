"""One loaded model's answers, in the form of Annif's suggestions."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.errors import ConceptbagError, ConfigError
from conceptbag.models.model import Model
from conceptbag.predict.explanation import driving_words_by_class
from conceptbag.predict.labelling import EXPLAINING_WORDS, Cutoff, Labeller, suggestions
from conceptbag.serve.schemas import EXPLAINED_RESULTS, Options

_LABELLERS_KEPT = 16
# Annif's specification allows more keys, but an ordinary answer has none of these.
_DETAILS = ("unfamiliar", "labels", "known_terms", "decision", "reason")

Answer = dict[str, Any]


class Suggester:
    """`precision` and `language` are those of a request that names none."""

    def __init__(self, model: Model, precision: float | None, language: str | None) -> None:
        self.model, self._precision = model, precision
        self.language = language or model.languages[0]
        self._column_of = {str(label): column for column, label in enumerate(model.classes)}
        # Finding a precision's cut costs more than labelling a text. Neither this cache nor its
        # labellers refer back to the suggester, so a replaced model is freed at once.
        self._labeller = lru_cache(_LABELLERS_KEPT)(partial(Labeller, model))
        self._usual_labeller = Labeller(model, precision=precision)
        # A model's first text builds its indexes and opens its encoder. That is slow, and may fail.
        self.suggest([Document("", "", self._sample_text())], Options())

    def suggest(self, documents: list[Document], options: Options) -> list[Answer]:
        """Raises a ConfigError if the options ask for what this model cannot give."""
        cutoff = Cutoff(options.limit, options.threshold)
        precision = options.precision or self._precision
        ranking = self._labeller(cutoff=cutoff, language=options.language or self.language)
        try:
            is_usual = precision == self._precision
            deciding = self._usual_labeller if is_usual else self._labeller(precision=precision)
        except ConceptbagError as error:
            raise ConfigError(str(error)) from error
        if not documents:
            return []
        scored = self.model.score_batch([document.full_text() for document in documents])
        ids = [document.id for document in documents]
        answers: list[Answer] = [
            {"results": suggestions(row)} | ({"unfamiliar": True} if row["unfamiliar"] else {})
            for row in ranking.rows(ids, scored)
        ]
        if options.details or precision:
            for answer, row in zip(answers, deciding.rows(ids, scored), strict=True):
                answer |= {key: row[key] for key in _DETAILS if key in row}
                answer["calibrated"] = (
                    self.model.scorer.calibrated and not self.model.has_only_guesses
                )
        return answers

    def is_quick(self, options: Options) -> bool:
        """Whether a short text takes only a few milliseconds.

        An encoder or a kernel model takes longer, and so does finding a new precision's cut.
        """
        scorer = self.model.scorer
        is_usual = options.precision in (None, self._precision)
        return is_usual and scorer.calibrated and not scorer.encoder

    def explained(self, answer: Answer, text: str, between_steps: Callable[[], None]) -> Answer:
        """The text's answer, with the words behind its first results."""
        first, rest = answer["results"][:EXPLAINED_RESULTS], answer["results"][EXPLAINED_RESULTS:]
        columns = [self._column_of[result["uri"]] for result in first]
        found = driving_words_by_class(
            self.model, text, columns, EXPLAINING_WORDS, between_steps=between_steps
        )
        first = [
            result | {"words": [word for word, _ in words]}
            for result, words in zip(first, found, strict=True)
        ]
        return answer | {"results": first + rest}

    def notes(self) -> list[str]:
        """What share of texts the server's precision will accept, in sentences."""
        decider = self._usual_labeller.decider
        return decider.notes() if decider else []

    def _sample_text(self) -> str:
        """The classes' names are likely to hold words, and pairs of them, that the model knows."""
        return " ".join(map(str, (self.model.names or self.model.classes)[:50]))
