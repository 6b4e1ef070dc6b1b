"""What a rule can declare for its recipe besides a plain key of the study.

Each is a function of the plan and a job's wildcards.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from conceptbag.errors import ConfigError
from conceptbag.io.layout import Wildcards, fill
from conceptbag.learn.trainer import TRAINER_MODULES
from conceptbag.plan.cache.content_hashes import content_hash
from conceptbag.plan.locations import TEMPLATES
from conceptbag.plan.own_learners import estimator_version
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages.labelled import file_of, piece_of
from conceptbag.plan.stages.tables import StudyTable
from conceptbag.plan.stages.views import described, seen_by
from conceptbag.report.paper.corpus_choices import corpus_choices
from conceptbag.report.titles import learner_titles, representation_titles
from conceptbag.represent.steps import Step, with_their_needs
from conceptbag.settings.corpus import READER_OF_FORMAT
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Study


@dataclass(frozen=True)
class Ingredients:
    """Some of what a job's result depends on. A rule's ingredients are added up."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # which the script gets
    files: Sequence[Path] = ()  # the user's own, which count by their content
    modules: Sequence[str] = ()  # that the job runs although no import statement leads to them
    libraries: Mapping[str, str] = field(default_factory=dict)  # the user's own, with versions

    def __add__(self, other: "Ingredients") -> "Ingredients":
        return Ingredients(
            {**self.settings, **other.settings},
            [*self.files, *other.files],
            [*self.modules, *other.modules],
            {**self.libraries, **other.libraries},
        )


Ingredient = Callable[[Plan, Wildcards], Ingredients]


def _corpus_settings(plan: Plan, name: str) -> dict[str, Any]:
    return {"corpora": {name: plan.config.corpora[name]}}


def download(plan: Plan, wildcards: Wildcards) -> Ingredients:
    name = next(name for name, own in plan.sources.items() if own.paths[0].name == wildcards.file)
    return Ingredients(_corpus_settings(plan, name))


def corpus(plan: Plan, wildcards: Wildcards) -> Ingredients:
    name = wildcards.corpus
    return Ingredients(_corpus_settings(plan, name), plan.sources[name].files) + _reader(plan, name)


def _reader(plan: Plan, corpus: str) -> Ingredients:
    file_format = plan.config.corpora[corpus].format
    reader = READER_OF_FORMAT.get(file_format, file_format)
    return Ingredients(modules=[f"conceptbag.corpora.readers.{reader}"])


def corpus_file(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """One file of a corpus. The key `path` is left out, since it also names the others."""
    name = wildcards.corpus
    settings = {"corpora": {name: plan.config.corpora[name].model_copy(update={"path": ()})}}
    return Ingredients(settings, file_of(plan, wildcards).paths) + _reader(plan, name)


def file_or_piece(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """A piece is read from the cut file, whose own recipe has the rest."""
    piece = piece_of(wildcards)
    return Ingredients({"piece": piece}) if piece else corpus_file(plan, wildcards)


def vocabulary(plan: Plan, wildcards: Wildcards) -> Ingredients:
    source = plan.source_of(wildcards.study)
    files = list(filter(None, (source.mesh_tree, source.vocabulary)))
    return Ingredients(_corpus_settings(plan, plan.studies[wildcards.study].corpus), files)


def stop_list(plan: Plan, wildcards: Wildcards) -> Ingredients:
    return Ingredients(files=list(filter(None, [plan.stop_list_file(wildcards.study)])))


def splitting(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """The keys that decide a fold's parts. More repeats change none of the earlier folds."""
    study = plan.studies[wildcards.study]
    evaluation = replace(study.evaluation, beta=1.0, repeats=1)
    return Ingredients({"evaluation": evaluation, "seed": study.seed})


def step_of(kind: type[Step[Any]]) -> Ingredient:
    """For the rule of a class of steps: the step that a job fits."""

    def step(plan: Plan, wildcards: Wildcards) -> Ingredients:
        own = plan.step(kind, wildcards)
        return Ingredients({"step": own}, modules=own.modules)

    return step


def representation(plan: Plan, wildcards: Wildcards) -> Ingredients:
    own = plan.representation(wildcards.study, wildcards.representation)
    return Ingredients({"representation": own}, modules=own.modules)


def exported_representation(plan: Plan, wildcards: Wildcards) -> Ingredients:
    own = plan.representation(wildcards.study, wildcards.representation)
    own.check_exportable()
    return Ingredients({"representation": plan.with_encoder_found(own)}, modules=own.modules)


def _code_of(learners: Sequence[Learner]) -> Ingredients:
    versions = [estimator_version(each.estimator) for each in learners if each.estimator]
    return Ingredients(
        modules=[TRAINER_MODULES[each.kind] for each in learners],
        libraries={name: version for own in versions for name, version in own.items()},
    )


def learner(plan: Plan, wildcards: Wildcards) -> Ingredients:
    own = plan.learner(wildcards.study, wildcards.learner)
    return Ingredients({"learner": own}) + _code_of([own])


def learners(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """The learners that are fitted on the job's representation."""
    return Ingredients({"learners": plan.learners_of(wildcards.study, wildcards.representation)})


def tuning(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """What a learner is tuned for. The order of the thresholds does not matter to it."""
    study = plan.studies[wildcards.study]
    settings = {"evaluation.beta": study.evaluation.beta, "thresholds": sorted(study.thresholds)}
    return Ingredients(settings)


def auto(plan: Plan, wildcards: Wildcards) -> Ingredients:
    evaluation = plan.studies[wildcards.study].evaluation
    settings = {
        "auto.encoder": plan.auto_encoder(wildcards.study),
        "evaluation.beta": evaluation.beta,
        "evaluation.keep_related": evaluation.keep_related,
    }
    return Ingredients(settings)


def described_candidate(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """The automatic model, or else all candidates, since any of them may turn out the best."""
    study = described(plan.studies[wildcards.study])
    if study.auto:
        return Ingredients({"auto": True}) + auto(plan, wildcards)
    own = [plan.learner(wildcards.study, each.name) for each in study.learners]
    settings = {"auto": False, "representations": study.representations, "learners": own}
    steps = [need for need in with_their_needs(study.representations) if isinstance(need, Step)]
    modules = [module for step in steps for module in step.modules]
    return Ingredients(settings, modules=modules) + _code_of(own) + tuning(plan, wildcards)


def encoder(plan: Plan, wildcards: Wildcards) -> Ingredients:
    model = plan.encoders()[wildcards.encoder]
    return Ingredients({"model": model}, list(filter(Path.exists, [Path(model)])))


def own_vectors(plan: Plan, wildcards: Wildcards) -> Ingredients:
    path = plan.own_vectors(wildcards.study)[wildcards.vectors]
    return Ingredients({"path": path}, [path])


def word_source(plan: Plan, wildcards: Wildcards) -> Ingredients:
    source = plan.word_sources(wildcards.study)[wildcards.vectors]
    return Ingredients(source._asdict(), list(filter(Path.exists, [Path(source.model)])))


def results(plan: Plan, wildcards: Wildcards, study: Study | None = None) -> Ingredients:
    """What `Results.of_job` takes. `study` is a view of the job's study, or else it is whole."""
    source = plan.source_of(wildcards.study)
    settings = {
        "study": replace(study or plan.studies[wildcards.study], predict=()),
        "vocabulary": bool(source.vocabulary),
        "mesh_tree": bool(source.mesh_tree),
    }
    return Ingredients(settings) + label_separator(plan, wildcards)


def table(own: StudyTable) -> Ingredient:
    code = Ingredients({"function": own.dotted_name}, modules=[own.dotted_name.partition(":")[0]])

    def of_job(plan: Plan, wildcards: Wildcards) -> Ingredients:
        seen = seen_by(own.view, plan.studies[wildcards.study], wildcards.get("representation"))
        if seen is None:
            raise ConfigError(
                f"The study {wildcards.study} has no {fill(own.outputs[0], **wildcards)}, which "
                f"needs {own.condition}."
            )
        return results(plan, wildcards, seen) + code

    return of_job


def label_separator(plan: Plan, wildcards: Wildcards) -> Ingredients:
    corpus = plan.config.corpora[plan.studies[wildcards.study].corpus]
    return Ingredients({"label_separator": corpus.label_separator})


def methods(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """What a paper's methods say besides the study's keys."""
    corpus = plan.config.corpora[plan.studies[wildcards.study].corpus]
    libraries = _code_of(plan.own_learners(wildcards.study)).libraries
    said = {"group": corpus.group, "estimators": libraries, "choices": list(corpus_choices(corpus))}
    return Ingredients(said, libraries=libraries)


def page(plan: Plan, wildcards: Wildcards) -> Ingredients:
    """What a report shows besides the study's results."""
    templates = str(content_hash(TEMPLATES))
    settings = {"config": plan.config_text(wildcards.study)}
    return Ingredients(settings, libraries={"conceptbag's templates": templates})


def studies(plan: Plan, wildcards: Wildcards) -> Ingredients:
    if not plan.has_shared_candidates:
        raise ConfigError("Mean ranks need several studies that share a candidate.")
    first = next(iter(plan.studies.values()))
    titles = {"representation": representation_titles(first), "learner": learner_titles(first)}
    return Ingredients({"studies": list(plan.studies), "titles": titles})
