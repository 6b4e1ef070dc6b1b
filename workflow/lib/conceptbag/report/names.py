"""Representations and learners in plain words."""

from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import AUTO, Study

_CONTEXTS = {
    "dor": "the documents that a word is in (DOR)",
    "tcor-doc": "the words that share a document (TCOR-DOC)",
    "tcor-sw": "the words in a sliding window (TCOR-SW)",
}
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
_IDEAS = {
    "bow": "counts the words in a text, and learns which speak for each class",
    "boc": "sees a text as the contexts that its words come in, so related words count alike",
    "ib": "groups the words that point to the same classes, and counts those groups in a text",
    "encoder": "lets a pretrained language model read each text, and learns from its reading",
    AUTO: "blends several models that read words and parts of words",
}


def explain_candidate(study: Study, representation: str) -> str:
    """What it does, for someone who knows no method's name. It follows "It"."""
    kind = next((r.kind for r in study.representations if r.name == representation), AUTO)
    return _IDEAS.get(kind, "learns from numbers that describe each text")


def describe_candidate(study: Study, representation: str, learner: str, threshold: str) -> str:
    if representation == AUTO:
        return f"the automatic model, with {THRESHOLDS[threshold]}"
    features = next(r for r in study.representations if r.name == representation)
    learning = next(each for each in study.learners if each.name == learner)
    deciding = f"{describe_learner(learning)} and {THRESHOLDS[threshold]}"
    return f"{describe_source(features)}{_reduction(features)}, with {deciding}"


def describe_learner(learner: Learner) -> str:
    return learner.estimator or _LEARNERS[learner.kind]


def describe_source(r: Representation) -> str:
    if r.kind == "vectors":
        return f"the given document vectors {r.encoder_name}"
    if r.kind == "encoder":
        return f"embeddings from {r.encoder_name}"
    if r.kind == "ib":
        return f"{r.k:,} word clusters"
    if r.kind == "boc":
        context = _CONTEXTS.get(r.context, f"the pretrained word vectors of {r.encoder_name}")
        return f"{'pre-built ' if r.prebuild else ''}concepts from {context}"
    if r.char_ngrams:
        return f"bag of character {r.char_ngrams}-grams"
    return "bag of words" + (f" and phrases of up to {r.word_ngrams}" if r.word_ngrams > 1 else "")


def _reduction(r: Representation) -> str:
    if r.selects:
        kept = f"{r.k:,}" if r.xi is None else f"{100 * r.xi:g}%"
        return f", the best {kept} by {r.reduce.replace('-', ' ')}"
    if r.reduce == "none":
        return ""
    return f", mapped {'by LSI' if r.reduce == 'lsi' else 'at random'} to {r.k:,} dimensions"
