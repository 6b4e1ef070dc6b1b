"""Refuse a study that would not fit in memory, before anything is fitted."""

from collections.abc import Iterable

from conceptbag.learn.svm import check_gram_size
from conceptbag.represent.features import check_features_size
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation


def check_feasible(
    representations: Iterable[Representation], learners: Iterable[Learner], documents: int,
    training_documents: int,
) -> None:  # fmt: skip
    for learner in learners:
        check_gram_size(learner, training_documents)
    for representation in representations:
        if representation.reduce in ("random", "lsi"):
            check_features_size(representation, documents, representation.k or 1)
        elif (representation.kind, representation.context, representation.reduce) == (
            "boc",
            "dor",
            "none",
        ):
            check_features_size(representation, documents, training_documents)
