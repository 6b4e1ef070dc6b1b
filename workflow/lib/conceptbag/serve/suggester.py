"""One loaded model's answers, in the form of Annif's suggestions."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from scipy.special import expit

from conceptbag.corpora.document import Document
from conceptbag.corpora.vocabularies.language_codes import ISO_CODES
from conceptbag.errors import ConceptbagError, ConfigError
from conceptbag.models.model import Model
from conceptbag.predict.explanation import driving_words_by_class
from conceptbag.predict.labelling import Labeller, Row
from conceptbag.serve.schemas import EXPLAINED_RESULTS, Options

UNDETERMINED = "und"  # ISO 639's code for a language that is not known
_EXPLAINING_WORDS = 5
_LABELLERS_KEPT = 16

Answer = dict[str, Any]


class Suggester:
    """`precision` is that of a request which names none."""

    def __init__(self, model: Model, precision: float | None = None) -> None:
        self.model, self._precision = model, precision
        self.language = ISO_CODES.get(model.scorer.language, UNDETERMINED)
        self._column_of = {str(label): column for column, label in enumerate(model.classes)}
        # Making a labeller costs more than labelling a text. Neither this cache nor its labellers
        # refer back to the suggester, so a replaced model is freed at once.
        self._labeller = lru_cache(_LABELLERS_KEPT)(partial(Labeller, model))
        # A model's first text builds its indexes and opens its encoder. That is slow, and may fail.
        self.suggest([Document("", "", self._sample_text())], Options())

    def suggest(self, documents: list[Document], options: Options) -> list[Answer]:
        """Raises a ConfigError if the options ask for what this model cannot give."""
        if options.language and self.language not in (options.language, UNDETERMINED):
            raise ConfigError(
                f'This model\'s labels are in "{self.language}" only. Ask for that language, '
                "or for none."
            )
        precision = options.precision or self._precision
        try:
            labeller = self._labeller(top_k=options.limit, precision=precision)
        except ConceptbagError as error:
            raise ConfigError(str(error)) from error
        answers = []
        for row in labeller.label_batch(documents):
            answer: Answer = {"results": self._results(row, options)}
            # Annif's specification allows more keys, but an ordinary answer has none.
            if row["unfamiliar"] or options.details or precision:
                answer["unfamiliar"] = row["unfamiliar"]
            if options.details or precision:
                answer |= {"labels": row["labels"], "known_terms": row["known_terms"]}
                answer["calibrated"] = self.model.scorer.calibrated
            if precision:
                answer |= {"decision": row["decision"], "reason": row["reason"]}
            answers.append(answer)
        return answers

    def explained(self, answer: Answer, text: str, between_steps: Callable[[], None]) -> Answer:
        """The text's answer, with the words behind its first results."""
        first, rest = answer["results"][:EXPLAINED_RESULTS], answer["results"][EXPLAINED_RESULTS:]
        columns = [self._column_of[result["uri"]] for result in first]
        found = driving_words_by_class(
            self.model, text, columns, _EXPLAINING_WORDS, between_steps=between_steps
        )
        first = [
            result | {"words": [word for word, _ in words]}
            for result, words in zip(first, found, strict=True)
        ]
        return answer | {"results": first + rest}

    def notes(self) -> list[str]:
        """What share of texts the server's precision will accept, in sentences."""
        decider = self._labeller(top_k=Options().limit, precision=self._precision).decider
        return decider.notes() if decider else []

    def _results(self, row: Row, options: Options) -> list[Answer]:
        results = []
        for rank in range(1, options.limit + 1):
            if (label := row.get(f"label_{rank}")) is None:
                break
            score = row[f"score_{rank}"]
            if not self.model.scorer.calibrated:  # Annif's scores lie between 0 and 1
                score = round(float(expit(score)), 4)
            if score >= options.threshold:
                name = row.get(f"name_{rank}") or label
                results.append({"uri": label, "label": name, "notation": None, "score": score})
        return results

    def _sample_text(self) -> str:
        """The classes' names are likely to hold words, and pairs of them, that the model knows."""
        return " ".join(map(str, (self.model.names or self.model.classes)[:50]))
