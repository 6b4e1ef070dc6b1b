"""The files that a pattern of `layout` stands for in a study."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from conceptbag.io import layout
from conceptbag.io.layout import fill
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import views
from conceptbag.plan.stages.tables import TABLES
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import ConceptStep
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.steps import Need, Step, with_their_needs
from conceptbag.represent.stored import Embeddings, OwnVectors, TrainingVectors, WordTable
from conceptbag.settings.study import AUTO, Study

Wildcards = Any

_OF_EVERY_STUDY = (layout.LABEL_NEXT, layout.REPORT, layout.FIGURES, *layout.PAPER_TEXTS)
_ACROSS_STUDIES = (layout.RANKS, layout.LATEX_RANKS, layout.MARKDOWN_RANKS)
_PLACES = ("study", "fold")
_INTERMEDIATE = (
    layout.TOKENS,
    layout.CHOSEN_PREPROCESSING,
    layout.FOLDS,
    layout.CHECKED,
    layout.EXPORT,
)
_OF_FOLDS = (
    layout.TRAINING,
    layout.TEST,
    layout.MODELS,
    layout.TEST_SCORES,
    layout.UPPER_BOUND,
    layout.CURVE_MODEL,
    layout.CURVE_SCORES,
)


@dataclass(frozen=True)
class Files:
    plan: Plan

    def __call__(
        self, *patterns: str, view: views.View = views.whole
    ) -> Callable[[Wildcards], list[str]]:
        """An input function. What the job's own wildcards leave open takes all its values."""

        def of_job(wildcards: Wildcards) -> list[str]:
            names = dict(wildcards.items())
            whole = self.plan.studies[names["study"]]
            study = views.seen_by(view, whole, names.get("representation")) or whole
            paths = (path for pattern in patterns for path in self._paths(pattern, study, names))
            return list(dict.fromkeys(paths))

        return of_job

    def _paths(self, pattern: str, study: Study, names: dict[str, Any]) -> Iterator[str]:
        for variant in self._variants(pattern, study, names):
            folds = range(study.evaluation.fold_count if "{fold}" in variant else 1)
            yield from (fill(variant, **{"fold": fold} | names) for fold in folds)

    def _variants(self, pattern: str, study: Study, names: dict[str, Any]) -> Iterable[str]:
        """With every wildcard filled in but the study and the fold. None if the study lacks it."""
        source = self.plan.source_of(names["study"])
        match pattern:
            case layout.CORPUS:
                corpora = filter(None, (study.corpus, study.prebuild_from))
                return [fill(pattern, corpus=corpus) for corpus in corpora]
            case layout.VOCABULARY:
                return [pattern] * self.plan.has_vocabulary(names["study"])
            case layout.WORD_VECTORS:
                tables = (n for n in with_their_needs(study.swept) if isinstance(n, WordTable))
                return [fill(pattern, vectors=table.name) for table in tables]
            case layout.MODELS:
                return _of_candidates(pattern, study.candidates)
            case layout.EXPORT:
                return _of_candidates(pattern, (c for c in study.candidates if c[0] != AUTO))
            case layout.UPPER_BOUND:
                return _of_candidates(pattern, study.upper_bound_candidates)
            case layout.TEST_SCORES:
                return dict.fromkeys(_of_candidates(pattern, study.candidates))
            case layout.CURVE_MODEL | layout.CURVE_SCORES:
                return [fill(pattern, share=share) for share in study.curve_shares]
            case layout.MODEL:
                return [pattern] * bool(study.auto)
            case layout.BEST:
                return [layout.SUMMARY] * (not study.auto)
            case layout.SAVED_FIT:
                return [fill(layout.AUTO_MODEL, fold=layout.ALL)] * bool(study.auto)
            case layout.TEST_TEXTS:
                return [layout.TEST] * (study.fit_on == "corpus" and names["fold"] != layout.ALL)
            case layout.NAMES:
                return [layout.VOCABULARY] * bool(source.vocabulary)
        if "{study}" in pattern and (wildcard := layout.last_wildcard(pattern)) not in _PLACES:
            steps = (n for n in with_their_needs(study.representations) if isinstance(n, Step))
            own = (step for step in steps if layout.last_wildcard(step.file) == wildcard)
            return [fill(pattern, **{wildcard: step.name}) for step in own]
        return [pattern]

    def of_needs(
        self, needs: Callable[[Wildcards], Iterable[Need[Any]]]
    ) -> Callable[[Wildcards], dict[str, list[str]]]:
        """An input function, whose names are the keys by which `Fitted` finds the files."""

        def of_job(wildcards: Wildcards) -> dict[str, list[str]]:
            place = {"study": wildcards.study, "fold": wildcards.get("fold", layout.ALL)}
            return {
                need.key: [fill(path, **place) for path in self._of_need(need, wildcards.study)]
                for need in needs(wildcards)
            }

        return of_job

    def _of_need(self, need: Need[Any], name: str) -> list[str]:
        if isinstance(need, Step):
            return [need.artifact]
        if isinstance(need, Embeddings):
            study, encoder = self.plan.studies[name], self.plan.embeddings_name(need.model)
            corpora = filter(None, [study.corpus, need.of_prebuild_corpus and study.prebuild_from])
            return [fill(layout.EMBEDDINGS, corpus=own, encoder=encoder) for own in corpora]
        pattern = layout.OWN_VECTORS if isinstance(need, OwnVectors) else layout.WORD_VECTORS
        return [fill(pattern, vectors=need.name)]

    def models_of_representation(self, wildcards: Wildcards) -> list[str]:
        learners = self.plan.learners_of(wildcards.study, wildcards.representation)
        return [fill(layout.MODELS, learner=each.name, **wildcards) for each in learners]

    def of_first_fold(self, wildcards: Wildcards) -> list[str]:
        """Its terms, concepts and clusters, which the report shows."""
        swept = self.plan.studies[wildcards.study].swept
        shown = (BagStep, ConceptStep, ClusterCounts)
        patterns = [need.artifact for need in with_their_needs(swept) if isinstance(need, shown)]
        return [fill(own, study=wildcards.study, fold=0) for own in (layout.TRAINING, *patterns)]

    def of_tables(self, *rules: str) -> Callable[[Wildcards], list[str]]:
        """An input function, for the files of those that the study has."""
        return lambda wildcards: self._tables(wildcards.study, rules)

    def _tables(self, name: str, rules: Iterable[str]) -> list[str]:
        paths: list[str] = []
        for table in map(TABLES.__getitem__, rules):
            if study := table.view(self.plan.studies[name]):
                for pattern in table.outputs:
                    paths += self._paths(pattern, study, {"study": name})
        return paths

    def study_targets(self, name: str) -> list[str]:
        """Snakemake makes a deleted file again only if it is named here, or a later job runs."""
        return self._tables(name, TABLES) + self._of(name, layout.MODEL, *_OF_EVERY_STUDY)

    def targets(self) -> list[str]:
        own = [path for study in self.plan.studies for path in self.study_targets(study)]
        return own + [*_ACROSS_STUDIES] * self.plan.has_shared_candidates

    def of_folds(self, name: str, study: Study) -> Iterator[str]:
        """What the scores of a view of the study are made from, each by a job of its own."""
        if not study.candidates:
            return
        embeddings = self.plan.auto_embeddings(name) if study.auto else None
        auto = [TrainingVectors(embeddings)] if embeddings else []
        for need in with_their_needs([*study.swept, *auto]):
            for pattern in self._of_need(need, name):
                yield from self._paths(pattern, study, {"study": name})
        for pattern in (*_OF_FOLDS, layout.CORPUS, layout.VOCABULARY):
            yield from self._paths(pattern, study, {"study": name})

    def every_result(self) -> list[str]:
        """All that can be asked for, down to a single fold's files."""
        paths = self.targets()
        for name, study in self.plan.studies.items():
            paths += [*self._of(name, *_INTERMEDIATE), *self.of_folds(name, study)]
        return list(dict.fromkeys(paths))

    def _of(self, name: str, *patterns: str) -> list[str]:
        study = self.plan.studies[name]
        return [path for own in patterns for path in self._paths(own, study, {"study": name})]


def _of_candidates(pattern: str, candidates: Iterable[Sequence[str]]) -> list[str]:
    return [fill(pattern, representation=name, learner=learner) for name, learner in candidates]
