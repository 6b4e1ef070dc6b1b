"""A rough estimate of a study's jobs, memory and disk, from the size of its corpus."""

from typing import NamedTuple

from conceptbag.plan.files import Files, source_names
from conceptbag.plan.plan import Plan
from conceptbag.plan.resources import gram_mb
from conceptbag.settings.representation import Representation

_BASE_BYTES = 300e6
_EMBEDDING_SIZE = 384
# The jobs that lead to no target of their own: corpus, tokens, folds, the check, and `all`.
_JOBS_A_STUDY = 5


class StudySize(NamedTuple):
    documents: int
    training: int
    unlabelled: int
    terms: int
    occurrences: int
    classes: int


class Needs(NamedTuple):
    jobs: int
    memory_bytes: float
    disk_bytes: float


def _sparse_bytes(r: Representation, size: StudySize) -> float:
    return 6 * size.occurrences * (12 if r.char_ngrams else r.word_ngrams)


def _dimensions(r: Representation, size: StudySize) -> tuple[float, float]:
    """The columns that are stored, and those that one class sees."""
    contexts = size.training + r.prebuild * size.unlabelled
    whole = {"encoder": _EMBEDDING_SIZE, "boc": contexts if r.context == "dor" else size.terms}.get(
        r.kind, size.terms
    )
    each = r.k or (r.xi or 1) * whole
    if not r.selects or r.scope != "local":
        return each, each
    return whole * (1 - (1 - min(1, each / whole)) ** size.classes), each


def _features_bytes(r: Representation, size: StudySize) -> float:
    if r.kind in ("bow", "ib") and r.reduce not in ("random", "lsi"):
        return _sparse_bytes(r, size)
    rows = size.documents + (size.terms if r.reduce in ("random", "lsi") else 0)
    return 4 * rows * _dimensions(r, size)[0]


def estimate_needs(plan: Plan, name: str, size: StudySize) -> Needs:
    study, files = plan.studies[name], Files(plan)
    folds, candidates = study.evaluation.fold_count, study.candidates
    representations = {r.name: r for r in study.representations}
    models = {*candidates}
    if words := plan.best_words_representation(name):
        representations[words.name] = words
        models.add((words.name, study.learners[0].name))
    shared = {source for r in representations.values() for source in source_names(r).values()}
    jobs_a_fold = (
        1 + len(shared) + len(representations) + len(models) + len(study.upper_bound_candidates)
    )
    encoders = {r.name for r in plan.representations(name) if r.kind == "encoder"}
    jobs = (
        folds * jobs_a_fold
        + len(files.study_targets(name))
        + len(encoders)
        + bool(study.auto)
        + _JOBS_A_STUDY
    )

    features = [_features_bytes(r, size) for r in representations.values()]
    weights = sum(4 * size.classes * _dimensions(r, size)[1] for r in representations.values())
    scores = 10 * size.documents * size.classes * len(candidates)
    auto_model = 150 * size.terms * size.classes * bool(study.auto)
    disk = (
        folds * (sum(features) + weights + 20 * size.occurrences * len(shared))
        + scores
        + auto_model
    )
    svm = any(learner.kind.startswith("svm") for learner in study.learners) and features
    largest = max(
        3 * max(features, default=0) + 1e6 * gram_mb(size.training) * bool(svm),
        600 * size.occurrences * bool(study.auto) + auto_model,
    )
    return Needs(jobs, _BASE_BYTES + largest, disk)
