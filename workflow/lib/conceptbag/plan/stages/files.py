"""The files that a pattern of `layout` stands for in a study, as rules' inputs and as targets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from conceptbag.io import layout
from conceptbag.io.layout import Wildcards, fill
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import views
from conceptbag.plan.stages.needs import Needs
from conceptbag.plan.stages.tables import TABLES
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import ConceptStep
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.steps import Need, with_their_needs
from conceptbag.represent.stored import Embeddings, TrainingVectors
from conceptbag.settings.study import AUTO, Study

_OF_EVERY_STUDY = (layout.LABEL_NEXT, layout.REPORT, layout.FIGURES)
_ACROSS_STUDIES = (layout.RANKS, layout.LATEX_RANKS, layout.MARKDOWN_RANKS)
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
class InputFunction:
    """Gives a job's input files. `snakemake --filegraph` shows its label, if it is unpacked."""

    label: str
    function: Callable[[Wildcards], Any]

    def __call__(self, wildcards: Wildcards) -> Any:
        return self.function(wildcards)

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Files:
    plan: Plan

    def __call__(
        self, *patterns: str, view: views.View = views.whole, **named: str
    ) -> list[InputFunction]:
        """A function for each pattern. A wildcard that the job lacks takes all its values."""

        def paths(pattern: str, wildcards: Wildcards) -> list[str]:
            whole = self.plan.studies[wildcards.study]
            study = views.seen_by(view, whole, wildcards.get("representation")) or whole
            return list(dict.fromkeys(self._paths(pattern, study, **wildcards)))

        def by_name(name: str, wildcards: Wildcards) -> dict[str, list[str]]:
            return {name: paths(named[name], wildcards)}

        unnamed = [InputFunction(pattern, partial(paths, pattern)) for pattern in patterns]
        return unnamed + [InputFunction(named[name], partial(by_name, name)) for name in named]

    def _paths(self, pattern: str, settings: Study, /, **names: str) -> Iterator[str]:
        for variant in self._variants(pattern, settings, names):
            folds = range(settings.evaluation.fold_count if "{fold}" in variant else 1)
            yield from (fill(variant, **{"fold": fold} | names) for fold in folds)

    def _variants(self, pattern: str, study: Study, names: dict[str, str]) -> Iterable[str]:
        """The pattern with all but the study and the fold filled in, in each way that it has."""
        match pattern:
            case layout.CORPUS:
                return [fill(pattern, corpus=corpus) for corpus in study.corpora]
            case layout.VOCABULARY:
                return [pattern] * self.plan.has_vocabulary(names["study"])
            case layout.MODELS | layout.TEST_SCORES:
                return _of_candidates(pattern, study.candidates)
            case layout.EXPORT:
                return _of_candidates(pattern, (c for c in study.candidates if c[0] != AUTO))
            case layout.UPPER_BOUND:
                return _of_candidates(pattern, study.upper_bound_candidates)
            case layout.CURVE_MODEL | layout.CURVE_SCORES:
                return [fill(pattern, share=share) for share in study.curve_shares]
            case layout.CLUSTERS:
                return [fill(pattern, representation=own.name) for own in study.representations]
            case layout.MODEL:
                return [pattern] * bool(study.auto)
            case layout.BEST:
                return [layout.SUMMARY] * (not study.auto)
            case layout.SAVED_FIT:
                return [fill(layout.AUTO_MODEL, fold=layout.ALL)] * bool(study.auto)
            case layout.TEST_TEXTS:
                return [layout.TEST] * (study.fit_on == "corpus" and names["fold"] != layout.ALL)
            case layout.NAMES:
                return [layout.VOCABULARY] * bool(self.plan.source_of(names["study"]).vocabulary)
        if "{" not in fill(pattern, study="", fold=""):
            return [pattern]
        users = study.swept if pattern == layout.WORD_VECTORS else study.representations
        names_of_needs = (
            need.name
            for need in with_their_needs(users)
            if fill(need.file, fold=0) == fill(pattern, fold=0)
        )
        return [fill(pattern, **{layout.last_wildcard(pattern): own}) for own in names_of_needs]

    def of_needs(self, needs: Needs) -> InputFunction:
        """The names of these inputs are the keys by which `Fitted` finds the files."""

        def of_job(wildcards: Wildcards) -> dict[str, list[str]]:
            place = {"study": wildcards.study, "fold": wildcards.get("fold", layout.ALL)}
            return {
                need.key: [fill(path, **place) for path in self._of_need(need, wildcards.study)]
                for need in needs(self.plan, wildcards)
            }

        return InputFunction(str(needs.__doc__), of_job)

    def _of_need(self, need: Need[Any], name: str) -> list[str]:
        if not isinstance(need, Embeddings):
            return [need.artifact]
        corpora = self.plan.studies[name].corpora[: None if need.of_prebuild_corpus else 1]
        encoder = self.plan.embeddings_name(need.model)
        return [fill(need.file, corpus=corpus, encoder=encoder) for corpus in corpora]

    def of_learners(self) -> InputFunction:
        """The `models` that are fitted on the job's representation."""

        def of_job(wildcards: Wildcards) -> dict[str, list[str]]:
            learners = self.plan.learners_of(wildcards.study, wildcards.representation)
            return {"models": [fill(layout.MODELS, learner=e.name, **wildcards) for e in learners]}

        return InputFunction(layout.MODELS, of_job)

    def of_first_fold(self) -> InputFunction:
        def of_job(wildcards: Wildcards) -> list[str]:
            study = self.plan.studies[wildcards.study]
            if not study.is_scored:
                return []
            needs = with_their_needs(study.swept)
            shown = [n for n in needs if isinstance(n, BagStep | ConceptStep | ClusterCounts)]
            patterns = [layout.TRAINING, *(need.artifact for need in shown)]
            # It gives the words of the classes that have only a name.
            patterns += [layout.AUTO_MODEL] * (not study.swept)
            return [fill(pattern, study=wildcards.study, fold=0) for pattern in patterns]

        return InputFunction("The first fold's training part, bags, concepts and clusters.", of_job)

    def of_tables(self, *rules: str) -> list[InputFunction]:
        """The files of these entries of `TABLES`, as far as the job's study has them."""

        def function(rule: str) -> InputFunction:
            label = TABLES[rule].outputs[0]
            return InputFunction(label, lambda wildcards: self._tables(wildcards.study, [rule]))

        return list(map(function, rules))

    def _tables(self, name: str, rules: Iterable[str]) -> list[str]:
        paths: list[str] = []
        for table in map(TABLES.__getitem__, rules):
            if (study := table.view(self.plan.studies[name])) and study.is_scored:
                paths += self.of_study(name, *table.outputs, view=study)
        return paths

    def targets(self) -> list[str]:
        """Snakemake makes a deleted file again only if it is named here, or a later job runs."""
        paths: list[str] = []
        for name, study in self.plan.studies.items():
            patterns = (layout.MODEL, *_OF_EVERY_STUDY, *layout.PAPER_TEXTS * study.is_scored)
            paths += self._tables(name, TABLES) + self.of_study(name, *patterns)
        return paths + [*_ACROSS_STUDIES] * self.plan.has_shared_candidates

    def of_folds(self, name: str, view: Study) -> list[str]:
        """The files that a view's scores are made from. Each is made by a job of its own."""
        if not view.candidates:
            return []
        auto = map(TrainingVectors, self.plan.auto_embeddings(name) if view.auto else [])
        needs = with_their_needs([*view.swept, *auto])
        patterns = [pattern for need in needs for pattern in self._of_need(need, name)]
        return self.of_study(
            name, *patterns, *_OF_FOLDS, layout.CORPUS, layout.VOCABULARY, view=view
        )

    def every_result(self) -> list[str]:
        """All that can be asked for, down to a single fold's files."""
        paths = self.targets()
        for name, study in self.plan.studies.items():
            paths += self.of_study(name, *_INTERMEDIATE) + self.of_folds(name, study)
        return list(dict.fromkeys(paths))

    def of_study(self, name: str, *patterns: str, view: Study | None = None) -> list[str]:
        """The files of some patterns in a study, or in a view of it."""
        study = view or self.plan.studies[name]
        return [path for own in patterns for path in self._paths(own, study, study=name)]


def _of_candidates(pattern: str, candidates: Iterable[Sequence[str]]) -> list[str]:
    return [fill(pattern, representation=name, learner=learner) for name, learner in candidates]
