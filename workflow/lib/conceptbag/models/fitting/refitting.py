"""Fit the candidate that a study describes on other documents than a fold's, within one job.

Which candidate is a study's best is known only once it has run, so no rule can name its steps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from conceptbag.artifacts import Record
from conceptbag.errors import ConceptbagError
from conceptbag.learn.fold_models import FoldModels, fit_models
from conceptbag.learn.fold_scores import FoldScores, score_models
from conceptbag.models.fitting.in_study import fit_auto_on_part, score_auto, texts_and_embeddings
from conceptbag.models.model import Model
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Fitted, Step
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import AUTO
from conceptbag.splitting.documents import Documents
from conceptbag.splitting.parts import TrainingPart


@dataclass(frozen=True)
class Refitter:
    """`files` and `settings` are the job's. A fitted candidate is a record."""

    files: Mapping[str, Sequence[str]]
    settings: Mapping[str, Any]

    def fit(self, candidate: Sequence[str], part: TrainingPart, threads: int = 1) -> Record:
        own = {"candidate": candidate, "classes": part.classes, "documents": len(part.inner_fold)}
        if candidate[0] == AUTO:
            model = fit_auto_on_part(part, self.files, self.settings, threads)
            return own | {"model": model.record()}
        (representation, learner), fitted = self.named(candidate), Fitted(part, self.files)
        beta, rules = self.settings["evaluation.beta"], self.settings["thresholds"]
        models = fit_models(fitted[representation], part, learner, beta, rules, threads)
        steps = {step.key: fitted[step].record() for step in _kept_steps(representation)}
        return own | {"model": models.record(), "steps": steps}

    def fit_share(
        self, candidate: Sequence[str], part: TrainingPart | None, threads: int
    ) -> Record:
        """For the learning curve. `documents` is 0 where the share is too small."""
        try:
            return self.fit(candidate, part, threads) if part else {"documents": 0}
        except ConceptbagError as error:  # the whole part was fitted with the same settings
            return {"documents": 0, "error": str(error)}

    def score(self, record: Record, documents: Documents) -> FoldScores:
        if record["candidate"][0] == AUTO:
            inputs = texts_and_embeddings(documents, self.files, self.settings["auto.encoder"])
            return score_auto(Model.from_record(record["model"]), *inputs)
        representation, learner = self.named(record["candidate"])
        steps = _kept_steps(representation)
        results = {step.key: step.result.from_record(record["steps"][step.key]) for step in steps}
        fitted = Fitted(files=self.files, results=results)
        matrix = representation.transform(documents, fitted)
        models = FoldModels.from_record(record["model"])
        scores = score_models(models, learner, fitted[representation], matrix)
        return replace(scores, classes=record["classes"])

    def named(self, candidate: Sequence[str]) -> tuple[Representation, Learner]:
        representations = {each.name: each for each in self.settings["representations"]}
        learners = {each.name: each for each in self.settings["learners"]}
        return representations[candidate[0]], learners[candidate[1]]


def _kept_steps(representation: Representation) -> list[Step[Any]]:
    """The steps whose results the representation needs to transform other documents."""
    needs = (representation, *representation.transform_needs)
    return [need for need in needs if isinstance(need, Step)]
