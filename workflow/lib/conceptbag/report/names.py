"""Representations and learners in plain words."""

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
_THRESHOLDS = {
    "zero": "the threshold at zero",
    "tuned": "tuned thresholds",
    "top": "the top class for each text",
    "tuned-or-top": "tuned thresholds, or else the top class",
}


def describe_candidate(study: Study, representation: str, learner: str, threshold: str) -> str:
    if representation == AUTO:
        return f"the automatic model, with {_THRESHOLDS[threshold]}"
    features = next(r for r in study.representations if r.name == representation)
    kind = next(each.kind for each in study.learners if each.name == learner)
    deciding = f"{_LEARNERS[kind]} and {_THRESHOLDS[threshold]}"
    return f"{_source(features)}{_reduction(features)}, with {deciding}"


def _source(r: Representation) -> str:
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
