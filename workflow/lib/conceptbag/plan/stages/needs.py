"""The fitted steps and stored vectors that each kind of job takes as input.

A function's docstring stands for those files in `snakemake --filegraph`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from conceptbag.io.layout import Wildcards
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages.views import described
from conceptbag.represent.steps import Need, Step, with_their_needs
from conceptbag.represent.stored import TrainingVectors

Needs = Callable[[Plan, Wildcards], Sequence[Need[Any]]]


def of_step(kind: type[Step[Any]]) -> Needs:
    def needs(plan: Plan, wildcards: Wildcards) -> Sequence[Need[Any]]:
        """The fold's earlier steps, or the stored vectors, that this step needs."""
        return plan.step(kind, wildcards).needs

    return needs


def transforming(plan: Plan, wildcards: Wildcards) -> list[Need[Any]]:
    """The fitted representation, and what its transform needs."""
    representation = plan.representation(wildcards.study, wildcards.representation)
    return [representation, *representation.transform_needs]


def auto_fitting(plan: Plan, wildcards: Wildcards) -> list[Need[Any]]:
    """The training part's embeddings, if the automatic model has an encoder."""
    return list(map(TrainingVectors, plan.auto_embeddings(wildcards.study)))


def auto_scoring(plan: Plan, wildcards: Wildcards) -> Sequence[Need[Any]]:
    """The corpus's embeddings, if the automatic model has an encoder."""
    return plan.auto_embeddings(wildcards.study)


def refitting(plan: Plan, wildcards: Wildcards) -> list[Need[Any]]:
    """The training part's vectors, and word vectors, if a candidate uses any."""
    representations = described(plan.studies[wildcards.study]).swept
    return [*_unlearned(representations), *auto_fitting(plan, wildcards)]


def stored(plan: Plan, wildcards: Wildcards) -> list[Need[Any]]:
    """The corpus's vectors, and word vectors, if a candidate uses any."""
    needs = with_their_needs(refitting(plan, wildcards))
    return [need for need in needs if not isinstance(need, Step)]


def _unlearned(needs: Iterable[Need[Any]]) -> Iterator[Need[Any]]:
    """Those that are the same whichever of a training part's documents are learned from."""
    for need in needs:
        if isinstance(need, Step) and need.learns:
            yield from _unlearned(need.needs)
        else:
            yield need
