"""Short names of representations and learners for a paper's tables, and for the figures."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import fields

from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.kinds.union import Union
from conceptbag.represent.kinds.words import Words
from conceptbag.represent.representation import Representation
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import AUTO, Study

THRESHOLD_TITLES = {
    "zero": "untuned threshold",
    "tuned": "tuned thresholds",
    "top": "top class",
    "tuned-or-top": "tuned or top class",
}
_LEARNERS = {
    "svm-linear": "linear SVM",
    "svm-rbf": "RBF SVM",
    "svm-poly": "polynomial SVM",
    "adaboost": "AdaBoost",
    "stump": "decision stump",
    "label-tree": "label tree",
}
# How each key is said where it is not at its default.
_DETAILS = {
    "word_ngrams": "word n-grams up to {}",
    "weighting": "{}",
    "window": "window of {}",
    "prebuild": "with unlabelled texts",
    "unit_concepts": "unnormalised",
    "association": "PPMI",
    "matrix": "{} matrix",
    "method": "{}",
    "scope": "{} over classes",
    "pooling": "{} pooling",
    "clusters": "{} centres",
    "seed": "seed {}",
    "degree": "degree {}",
    "rounds": "{} rounds",
    "sampling": "{}sampled",
    "ratio": "{:g} to 1",
}


def representation_titles(study: Study) -> dict[str, str]:
    """By their names in the config."""
    titles = {own.name: capitalised(_title(own)) for own in study.representations}
    return _distinct(titles) | {AUTO: "Automatic model"}


def family_titles(study: Study) -> dict[str, str]:
    """Without the sizes, by each family's name. A representation with no size is its own family."""
    titles = {
        own.family or own.name: capitalised(_title(own, sized=not own.family))
        for own in study.representations
    }
    return _distinct(titles) | {AUTO: "Automatic model"}


def learner_titles(study: Study) -> dict[str, str]:
    """By their names in the config. The automatic model has no learner to name."""
    titles = {
        own.name: _with_details(_LEARNERS.get(own.kind) or own.estimator.rpartition(".")[2], own)
        for own in study.learners
    }
    return _distinct(titles) | {AUTO: ""}


def candidate_title(study: Study, representation: str, learner: str, threshold: str = "") -> str:
    titles = representation_titles(study)[representation], learner_titles(study)[learner]
    return ", ".join(filter(None, (*titles, THRESHOLD_TITLES.get(threshold))))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _distinct(titles: Mapping[str, str]) -> dict[str, str]:
    counts = Counter(titles.values())
    return {name: own + f" ({name})" * (counts[own] > 1) for name, own in titles.items()}


def _title(own: Representation, sized: bool = True) -> str:
    if isinstance(own, Union):
        weight = f", joined at weight {own.weight:g}" * (own.weight != Union.weight)
        return " + ".join(_title(part, sized) for part in own.of) + weight
    if isinstance(own, Words):
        whole = f"character {own.char_ngrams}-grams" if own.char_ngrams else "bag of words"
        return _with_details(whole, own, _reduction(own, sized), sized)
    if isinstance(own, SummedConcepts):
        context = own.word_table.alias if own.word_table else own.context
        context = context if own.context in ("pretrained", "vocabulary") else context.upper()
        return _with_details(f"{context} concepts", own, _reduction(own, sized), sized)
    if isinstance(own, ClusterCounts):
        characters = [f"character {own.char_ngrams}-grams"] if own.char_ngrams else []
        return _with_details(own.description if sized else "word clusters", own, characters, sized)
    return own.description.removeprefix("the ")


def _reduction(own: Reducible, sized: bool) -> list[str]:
    if own.selects:
        kept = f"{own.k:,}" if own.xi is None else f"{100 * own.xi:g}%"
        return [f"{f'best {kept}' if sized else 'selected'} by {own.reduce.replace('-', ' ')}"]
    how = "LSI" if own.reduce == "lsi" else "random mapping"
    if not sized:
        return [how] * own.projects
    density = [f"{own.e} non-zeros"] * ("e" in own.sizes)
    return [f"{how} to {own.k:,}", *density] if own.projects else []


def _with_details(
    title: str, own: Representation | Learner, first: Iterable[str] = (), seeded: bool = True
) -> str:
    changed = (field.name for field in fields(own) if getattr(own, field.name) != field.default)
    changed = (key for key in changed if seeded or key != "seed")
    details = [*first, *(_DETAILS[k].format(getattr(own, k)) for k in changed if k in _DETAILS)]
    return f"{title} ({', '.join(details)})" if details else title
