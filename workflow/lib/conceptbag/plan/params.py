"""Each rule's settings: one JSON text with what its script reads, and the script's fingerprint.

A job reruns when that text changes, so it must hold nothing else.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from conceptbag.errors import ConfigError
from conceptbag.learn.trainer import TRAINER_MODULES
from conceptbag.plan.cache.content_hashes import content_hash
from conceptbag.plan.cache.fingerprints import fingerprint
from conceptbag.plan.files import Files, Wildcards
from conceptbag.plan.locations import TEMPLATES, WORKFLOW
from conceptbag.plan.own_learners import estimator_version
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import exit_on_error
from conceptbag.settings.corpus import READER_OF_FORMAT
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Study

Settings = dict[str, Any]


def _loaded_by_name(script: str, settings: Settings) -> tuple[str, ...]:
    """The modules that a job runs although no import statement leads to them."""
    if script == "read_corpus":
        file_format = settings["corpus"]["format"]
        return (f"conceptbag.corpora.readers.{READER_OF_FORMAT.get(file_format, file_format)}",)
    if "sweep" in settings:
        kinds = (learner["kind"] for learner in settings["sweep"]["learners"].values())
        return tuple(sorted({TRAINER_MODULES[kind] for kind in kinds}))
    return (TRAINER_MODULES[settings["learner"]["kind"]],) if "learner" in settings else ()


@dataclass(frozen=True)
class Params:
    """A method here is named after a script, and gives its settings."""

    plan: Plan

    def __call__(self, script: str) -> Callable[[Wildcards], str]:
        def settings_text(wildcards: Wildcards) -> str:
            settings = getattr(self, script)(wildcards) if hasattr(self, script) else {}
            modules = _loaded_by_name(script, settings)
            made_by = fingerprint(WORKFLOW / "scripts" / f"{script}.py", modules)
            return json.dumps(settings | made_by, sort_keys=True)

        return settings_text

    def _study(self, wildcards: Wildcards) -> Study:
        return self.plan.studies[wildcards.study]

    @staticmethod
    def _hash(path: Path | None) -> str | None:
        with exit_on_error():
            return content_hash(path)

    def _corpus(self, name: str) -> Settings:
        settings = self.plan.config.corpora[name].model_dump(mode="json")
        return {"name": name, "corpus": settings}

    def fetch_corpus(self, wildcards: Wildcards) -> Settings:
        sources = self.plan.sources.items()
        return self._corpus(next(n for n, each in sources if each.paths[0].name == wildcards.file))

    def read_corpus(self, wildcards: Wildcards) -> Settings:
        files = self.plan.sources[wildcards.corpus].files
        hashes = [[file.name, self._hash(file)] for file in files]  # An id may hold the name.
        return self._corpus(wildcards.corpus) | {"hashes": hashes}

    def read_vocabulary(self, wildcards: Wildcards) -> Settings:
        study, source = self._study(wildcards), self.plan.source_of(wildcards.study)
        return self._corpus(study.corpus) | {
            "hashes": list(map(self._hash, (source.mesh_tree, source.vocabulary))),
        }

    def tokenize_documents(self, wildcards: Wildcards) -> Settings:
        return {
            "corpora": [self._study(wildcards).corpus, self._study(wildcards).prebuild_from],
            "preprocessing": asdict(self._study(wildcards).preprocessing),
            "stop_words": self.plan.own_stop_words[wildcards.study],
        }

    def make_folds(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        keys = ("split", "folds", "keep_related")
        evaluation = {key: getattr(study.evaluation, key) for key in keys}
        return {"evaluation": evaluation, "seed": study.seed}

    def split_fold(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        return {
            "evaluation": asdict(replace(study.evaluation, beta=1.0, repeats=1)),
            "seed": study.seed,
        }

    def check_study(self, wildcards: Wildcards) -> Settings:
        study = asdict(self._study(wildcards))
        return {key: study[key] for key in ("representations", "learners")}

    def weight_words(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        representation = self.plan.representation_in(wildcards)
        return {
            "terms": asdict(representation.terms),
            "prebuild": representation.prebuild,
            "fit_on": study.fit_on,
        }

    def build_concepts(self, wildcards: Wildcards) -> Settings:
        representation = self.plan.representation_in(wildcards)
        return {"context": representation.context, "window": representation.window}

    def find_word_vectors(self, wildcards: Wildcards) -> Settings:
        source = self.plan.word_vectors(wildcards.study)[wildcards.vectors]
        return source._asdict() | {"hash": self._hash(Path(source.model))}

    def average_spellings(self, wildcards: Wildcards) -> Settings:
        return {"prebuild": self.plan.representation_in(wildcards).prebuild}

    def rank_features(self, wildcards: Wildcards) -> Settings:
        representation = self.plan.representation_in(wildcards)
        return {"representation": asdict(replace(representation, k=None, xi=None, scope="local"))}

    def _representation(self, wildcards: Wildcards) -> Settings:
        representation = self.plan.representation_in(wildcards)
        return {"representation": asdict(representation), "seed": self._study(wildcards).seed}

    keep_unreduced = project_features = select_features = cluster_words = _representation

    def encode_corpus(self, wildcards: Wildcards) -> Settings:
        model = self.plan.encoders()[wildcards.encoder]
        return {"model": model, "hash": self._hash(Path(model))}

    def read_own_vectors(self, wildcards: Wildcards) -> Settings:
        path = self.plan.own_vectors[str(self.plan.representation_in(wildcards).path)]
        return {"path": str(path), "hash": self._hash(path)}

    def fit_models(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        learner = self.plan.learner(wildcards.study, wildcards.learner)
        settings = {"learner": asdict(learner), "beta": study.evaluation.beta, "seed": study.seed}
        return settings | self._estimators([learner]) | {"rules": sorted(study.thresholds)}

    @staticmethod
    def _estimators(learners: list[Learner]) -> Settings:
        with exit_on_error():
            own = [estimator_version(each.estimator) for each in learners if each.estimator]
        return {"estimators": {name: found for each in own for name, found in each.items()}}

    tune_on_test = fit_models

    def fit_auto(self, wildcards: Wildcards) -> Settings:
        study, encoder = self._study(wildcards), self.plan.auto_encoder(wildcards.study)
        classifier = {
            "encoder": self.plan.encoder_model(encoder) if encoder else None,
            "seed": study.seed,
            "beta": study.evaluation.beta,
            "fit_on": study.fit_on,
        }
        return {"classifier": classifier}

    def export_candidate(self, wildcards: Wildcards) -> Settings:
        representation = self.plan.representation_in(wildcards)
        with exit_on_error():
            representation.check_exportable()
        if representation.kind == "encoder":
            representation = replace(
                representation, model=self.plan.encoder_model(representation.model)
            )
        return {
            "representation": asdict(representation),
            "thresholds": self._study(wildcards).thresholds,
            "beta": self._study(wildcards).evaluation.beta,
        }

    def _candidates(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        return {"candidates": study.candidates, "repeats": study.evaluation.repeats}

    collect_predictions = collect_tuning = _candidates

    def score_study(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        return self._candidates(wildcards) | {
            "thresholds": study.thresholds,
            "beta": study.evaluation.beta,
            "has_names": bool(self.plan.source_of(wildcards.study).vocabulary),
        }

    def _results(self, wildcards: Wildcards, *keys: str) -> Settings:
        """For `Results.of_job`, with the study's candidates and the given keys of it."""
        study, source = self._study(wildcards), self.plan.source_of(wildcards.study)
        keys += ("corpus", "evaluation", "representations", "learners", "thresholds", "auto")
        fields = {
            "study": {key: value for key, value in asdict(study).items() if key in keys},
            "separator": self.plan.config.corpora[study.corpus].label_separator or ";",
            "has_names": bool(source.vocabulary),
            "has_tree": bool(source.mesh_tree),
        }
        return {"results": fields}

    def list_warnings(self, wildcards: Wildcards) -> Settings:
        return self._results(wildcards)

    def collect_costs(self, wildcards: Wildcards) -> Settings:
        return self._candidates(wildcards) | {
            "logs": Files(self.plan).candidate_logs(wildcards.study)
        }

    def score_upper_bounds(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        bounds = {"candidates": study.upper_bound_candidates, "beta": study.evaluation.beta}
        return self._candidates(wildcards) | bounds

    def tabulate_breakeven(self, wildcards: Wildcards) -> Settings:
        return {
            "families": {
                r.name: r.family for r in self._study(wildcards).representations if r.family
            }
        }

    def _model_results(self, wildcards: Wildcards, *keys: str) -> Settings:
        """A job on the study's model reads neither later repeats nor a saved model's rivals."""
        settings = self._results(wildcards, *keys)
        study = settings["results"]["study"]
        study["evaluation"]["repeats"] = 1
        if study["auto"]:
            study |= {"representations": [], "learners": []}
        return settings

    def _separator(self, wildcards: Wildcards) -> Settings:
        corpus = self.plan.config.corpora[self._study(wildcards).corpus]
        return {"separator": corpus.label_separator}

    def review_mistakes(self, wildcards: Wildcards) -> Settings:
        return self._model_results(wildcards)

    def fit_curve_point(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        if study.auto:
            return self.split_fold(wildcards) | self.fit_auto(wildcards)
        sweep = {
            "representations": {r.name: asdict(r) for r in study.representations},
            "learners": {
                each.name: asdict(self.plan.learner(wildcards.study, each.name))
                for each in study.learners
            },
            "vectors": Files(self.plan).stored_vectors(wildcards.study),
            "fit_on": study.fit_on,
            "rules": sorted(study.thresholds),
            "beta": study.evaluation.beta,
            "seed": study.seed,
        }
        return self.split_fold(wildcards) | {"sweep": sweep}

    def score_curve(self, wildcards: Wildcards) -> Settings:
        return self._model_results(wildcards, "learning_curve", "seed")

    def choose_to_label(self, wildcards: Wildcards) -> Settings:
        return self.fit_curve_point(wildcards) | self._separator(wildcards)

    def compare_pairs(self, wildcards: Wildcards) -> Settings:
        return self._results(wildcards, "compare", "seed")

    def write_paper(self, wildcards: Wildcards) -> Settings:
        group = self.plan.config.corpora[self._study(wildcards).corpus].group
        own = self._estimators(self.plan.own_learners(wildcards.study))
        return self._results(wildcards, *asdict(self._study(wildcards))) | own | {"group": group}

    def rank_across_studies(self, wildcards: Wildcards) -> Settings:
        if not self.plan.has_shared_candidates:
            with exit_on_error():
                raise ConfigError("Mean ranks need several studies that share a candidate.")
        return {"studies": list(self.plan.studies)}

    def write_report(self, wildcards: Wildcards) -> Settings:
        study = self._study(wildcards)
        templates = b"".join(file.read_bytes() for file in sorted(TEMPLATES.rglob("*.*")))
        return {
            "study": asdict(study),
            "config": self.plan.config_text(wildcards.study),
            "templates": hashlib.sha256(templates).hexdigest()[:16],
        }
