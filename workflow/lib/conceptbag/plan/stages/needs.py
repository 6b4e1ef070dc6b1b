"""The steps' results and stored vectors that each kind of job takes as input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from conceptbag.plan.plan import Plan
from conceptbag.plan.stages.views import described
from conceptbag.represent.steps import Need, Step, with_their_needs
from conceptbag.represent.stored import Embeddings, TrainingVectors

Wildcards = Any


@dataclass(frozen=True)
class Needs:
    plan: Plan

    def of_step(self, kind: type[Step[Any]]) -> Callable[[Wildcards], Sequence[Need[Any]]]:
        return lambda wildcards: self.plan.step(kind, wildcards).needs

    def transforming(self, wildcards: Wildcards) -> list[Need[Any]]:
        representation = self.plan.representation(wildcards.study, wildcards.representation)
        return [representation, *representation.transform_needs]

    def auto_fitting(self, wildcards: Wildcards) -> list[Need[Any]]:
        return [TrainingVectors(own) for own in self.auto_scoring(wildcards)]

    def auto_scoring(self, wildcards: Wildcards) -> list[Embeddings]:
        return list(filter(None, [self.plan.auto_embeddings(wildcards.study)]))

    def refitting(self, wildcards: Wildcards) -> list[Need[Any]]:
        """What does not depend on which of a training part's documents are learned from."""
        representations = described(self.plan.studies[wildcards.study]).swept
        return [*_unlearned(representations), *self.auto_fitting(wildcards)]

    def stored(self, wildcards: Wildcards) -> list[Need[Any]]:
        """The whole corpus's vectors, for whichever candidate is described."""
        needs = with_their_needs(self.refitting(wildcards))
        return [need for need in needs if not isinstance(need, Step)]


def _unlearned(needs: Iterable[Need[Any]]) -> Iterator[Need[Any]]:
    for need in needs:
        if isinstance(need, Step) and need.learns:
            yield from _unlearned(need.needs)
        else:
            yield need
