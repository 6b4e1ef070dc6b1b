"""Refuse a study that would not fit in memory, before anything is fitted."""

from collections.abc import Iterable

from conceptbag.learn.svm import check_gram_size
from conceptbag.matrices import check_dense_size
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
            check_dense_size(documents, representation.k or 1, f"Lower k in {representation.name}.")
        elif (representation.kind, representation.context, representation.reduce) == (
            "boc",
            "dor",
            "none",
        ):
            way_out = f"Give {representation.name} a reduction, such as reduce: random."
            check_dense_size(documents, training_documents, way_out)
