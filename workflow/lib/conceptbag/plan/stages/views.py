"""Views of a study: the part of it that a table is about.

A table's job gets its view as the study. Its inputs follow from that too, so it neither waits for
the rest nor reruns when the rest changes. A view gives None if the study has no such table.
"""

from collections.abc import Callable
from dataclasses import replace

from conceptbag.represent.kinds.reducible import OF_THE_SLIDES
from conceptbag.represent.kinds.words import Words
from conceptbag.settings.study import Study

View = Callable[[Study], Study | None]

_BEST_WORDS = 3


def whole(study: Study) -> Study:
    return study


def texts(study: Study) -> Study:
    """The corpus and its folds, with no candidate."""
    return Study(study.corpus, evaluation=study.evaluation, learners=())


def candidates(study: Study) -> Study:
    """The study without the keys that only ask for further tables."""
    return replace(study, compare=(), learning_curve=False, upper_bound=False)


def compared(study: Study) -> Study | None:
    return replace(candidates(study), compare=study.compare) if study.compare else None


def upper_bounds(study: Study) -> Study | None:
    own = replace(candidates(study), upper_bound=study.upper_bound)
    return own if study.upper_bound_candidates else None


def described(study: Study) -> Study:
    """The first repeat of the automatic model, or else of every candidate: any may be the best."""
    own = _first_repeat(candidates(study))
    return replace(own, representations=(), learners=()) if study.auto else own


def curve(study: Study) -> Study | None:
    own = replace(described(study), learning_curve=study.learning_curve)
    return own if study.curve_shares else None


def of_chosen_sizes(study: Study) -> Study | None:
    return candidates(study) if any(each.family for each in study.representations) else None


def best_words(study: Study) -> Study | None:
    """The first learner on each class's best few words, if words are selected as in the slides."""
    for each in study.swept:
        if isinstance(each, Words) and each.reduce in OF_THE_SLIDES and each.scope == "local":
            words, own = replace(each, k=_BEST_WORDS, xi=None), _first_repeat(candidates(study))
            return replace(own, representations=(words,), learners=own.learners[:1], auto=False)
    return None


def clusters(study: Study) -> Study | None:
    own = tuple(each for each in study.representations if each.kind == "ib")
    return replace(texts(study), representations=own) if own else None


def seen_by(view: View, study: Study, representation: str | None = None) -> Study | None:
    """Apply a view. A job that is about one representation sees that one alone."""
    own = view(study)
    if own is None or representation is None:
        return own
    named = tuple(each for each in own.representations if each.name == representation)
    return replace(own, representations=named) if named else None


def _first_repeat(study: Study) -> Study:
    return replace(study, evaluation=replace(study.evaluation, repeats=1))
