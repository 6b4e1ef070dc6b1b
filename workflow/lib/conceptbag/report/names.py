"""Representations and learners in plain words."""

from conceptbag.settings.learner import Learner
from conceptbag.settings.study import AUTO, Study

_LEARNERS = {
    "svm-linear": "a linear SVM",
    "svm-rbf": "an RBF SVM",
    "svm-poly": "a polynomial SVM",
    "adaboost": "AdaBoost",
    "stump": "a decision stump",
    "label-tree": "a label tree",
}
THRESHOLDS = {
    "zero": "the threshold at zero",
    "tuned": "tuned thresholds",
    "top": "the top class for each text",
    "tuned-or-top": "tuned thresholds, or else the top class",
}
_IDEA_OF_AUTO = "blends several models that read words and parts of words"


def explain_candidate(study: Study, representation: str) -> str:
    """What it does, for someone who knows no method's name. It follows "It"."""
    return next((r.idea for r in study.representations if r.name == representation), _IDEA_OF_AUTO)


def describe_candidate(study: Study, representation: str, learner: str, threshold: str) -> str:
    if representation == AUTO:
        return f"the automatic model, with {THRESHOLDS[threshold]}"
    features = next(r for r in study.representations if r.name == representation)
    learning = next(each for each in study.learners if each.name == learner)
    deciding = f"{describe_learner(learning)} and {THRESHOLDS[threshold]}"
    return f"{features.description}, with {deciding}"


def describe_learner(learner: Learner) -> str:
    return learner.estimator or _LEARNERS[learner.kind]
