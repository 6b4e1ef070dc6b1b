"""The files that a job needs, worked out from its wildcards."""

from dataclasses import dataclass
from typing import Any

from conceptbag.plan.plan import Plan
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import AUTO

Wildcards = Any


def fold_file(study: str, fold: int | str, name: str) -> str:
    return f"results/{study}/fold-{fold}/{name}.npz"


def fold_log(study: str, fold: int | str, name: str) -> str:
    return f"results/{study}/logs/fold-{fold}/{name}.log"


def source_names(representation: Representation) -> dict[str, str]:
    """The artifacts of a fold that a representation's features are made from."""
    if representation.kind == "encoder":
        return {}
    names = {"bow": representation.bag_name}
    if representation.kind == "boc":
        names["concepts"] = f"concepts/{representation.concepts_name}"
    if representation.selects:
        names["ranking"] = f"rankings/{representation.ranking_name}"
    return names


@dataclass(frozen=True)
class Files:
    plan: Plan

    def targets(self) -> list[str]:
        return [path for study in self.plan.studies for path in self.study_targets(study)]

    def study_targets(self, name: str) -> list[str]:
        study = self.plan.studies[name]
        files = [
            "summary.csv",
            "predictions.parquet",
            "tuning.parquet",
            "costs.csv",
            "preprocessing.csv",
        ]
        files += ["report.html"]
        files += ["model"] if study.auto else []
        files += ["upper_bounds.csv"] if study.upper_bound_candidates else []
        files += (
            ["breakeven_by_features.csv"] if any(r.family for r in study.representations) else []
        )
        files += ["best_words.csv"] if self.plan.best_words_representation(name) else []
        files += [f"clusters/{r.name}.csv" for r in study.representations if r.kind == "ib"]
        return [f"results/{name}/{file}" for file in files]

    def raw_corpus(self, wildcards: Wildcards) -> dict[str, str]:
        source = self.plan.sources[wildcards.corpus]
        paths = {"raw": source.path, "mesh_tree": source.mesh_tree}
        return {key: str(path) for key, path in paths.items() if path}

    def corpus(self, wildcards: Wildcards) -> str:
        return f"results/corpora/{self.plan.studies[wildcards.study].corpus}.parquet"

    def prebuild_corpus(self, wildcards: Wildcards) -> list[str]:
        name = self.plan.studies[wildcards.study].prebuild_from
        return [f"results/corpora/{name}.parquet"] if name else []

    def bag_of_concepts(self, wildcards: Wildcards) -> str:
        representation = self.plan.representation(
            wildcards.study, wildcards.concepts, "concepts_name"
        )
        return fold_file(wildcards.study, wildcards.fold, representation.bag_name)

    def _sources(
        self, study: str, fold: int | str, representation: Representation
    ) -> dict[str, str]:
        return {key: fold_file(study, fold, n) for key, n in source_names(representation).items()}

    def ranking_sources(self, wildcards: Wildcards) -> dict[str, str]:
        representation = self.plan.representation(
            wildcards.study, wildcards.ranking, "ranking_name"
        )
        sources = self._sources(wildcards.study, wildcards.fold, representation)
        return {key: path for key, path in sources.items() if key != "ranking"}

    def feature_sources(self, wildcards: Wildcards) -> dict[str, str]:
        """Of the fold in the wildcards, or else of the first."""
        representation = self.plan.representation(wildcards.study, wildcards.representation)
        return self._sources(wildcards.study, wildcards.get("fold", 0), representation)

    def _embeddings(self, study: str, encoder: Representation) -> str:
        return f"results/corpora/{self.plan.studies[study].corpus}/{encoder.name}.npz"

    def embeddings(self, wildcards: Wildcards) -> str:
        encoder = self.plan.representation(wildcards.study, wildcards.representation)
        return self._embeddings(wildcards.study, encoder)

    def auto_embeddings(self, wildcards: Wildcards) -> list[str]:
        encoder = self.plan.auto_encoder(wildcards.study)
        return [self._embeddings(wildcards.study, encoder)] if encoder else []

    def exported_bag(self, wildcards: Wildcards) -> list[str]:
        representation = self.plan.representation(wildcards.study, wildcards.representation)
        return (
            []
            if representation.kind == "encoder"
            else [fold_file(wildcards.study, "all", representation.bag_name)]
        )

    def _each_fold(self, study: str, *names: str, path: Any = fold_file) -> list[str]:
        folds = range(self.plan.studies[study].evaluation.fold_count)
        return [path(study, fold, name) for name in names for fold in folds]

    def splits(self, wildcards: Wildcards) -> list[str]:
        return self._each_fold(wildcards.study, "split")

    def models(self, wildcards: Wildcards) -> list[str]:
        candidates = self.plan.studies[wildcards.study].candidates
        return self._each_fold(wildcards.study, *("models/{}/{}".format(*c) for c in candidates))

    def upper_bounds(self, wildcards: Wildcards) -> list[str]:
        candidates = self.plan.studies[wildcards.study].upper_bound_candidates
        return self._each_fold(
            wildcards.study, *("upper-bounds/{}/{}".format(*c) for c in candidates)
        )

    def best_words_sources(self, wildcards: Wildcards) -> dict[str, list[str]]:
        study = wildcards.study
        representation = self.plan.best_words_representation(study)
        if representation is None:
            return {}
        learner = self.plan.studies[study].learners[0]
        names = source_names(representation) | {
            "models": f"models/{representation.name}/{learner.name}"
        }
        return {key: self._each_fold(study, name) for key, name in names.items()}

    def candidate_logs(self, study: str) -> list[dict[str, list[str]]]:
        """For each candidate, the logs of the jobs that represent its documents and that learn."""
        logs = []
        for name, learner in self.plan.studies[study].candidates:
            stages = []
            if name != AUTO:
                stages = [
                    *source_names(self.plan.representation(study, name)).values(),
                    f"features/{name}",
                ]
            logs.append(
                {
                    "representation": self._each_fold(study, *stages, path=fold_log),
                    "learner": self._each_fold(study, f"models/{name}/{learner}", path=fold_log),
                }
            )
        return logs
