"""What in a study takes only so many classes, and the refusal of a corpus with more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from conceptbag.errors import LimitError
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.represent.representation import Representation
from conceptbag.settings.learner import Learner

_MOST_NAMED = 3


@dataclass(frozen=True)
class ClassLimit:
    """The names of the learners and representations that are fitted for each class."""

    learners: list[str]
    representations: list[str]
    study: str | None = None

    @classmethod
    def of(
        cls,
        representations: Iterable[Representation],
        learners: Iterable[Learner],
        study: str | None = None,
    ) -> Self:
        representations, learners = list(representations), list(learners)
        if not (representations and learners):  # then neither is used
            return cls([], [], study)
        return cls(
            [learner.name for learner in learners if not learner.takes_many_classes],
            [r.name for r in representations if r.learns_labels],
            study,
        )

    @property
    def applies(self) -> bool:
        return bool(self.learners or self.representations)

    def check(self, classes: int) -> None:
        if classes <= MAX_DENSE_CLASSES or not self.applies:
            return
        place = f"studies.{self.study}." if self.study else ""
        ways_out = []
        if self.learners:
            ways_out.append(f"Set {place}learners to [label-tree].")
        if self.representations:
            ways_out.append(
                f"Selection and word clusters weigh every term for every class: in "
                f"{place}representations, give label-tree bow or boc with reduce: none, random or "
                "lsi in their place."
            )
        names = self.learners + self.representations
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        raise LimitError(
            f"The corpus has more than {MAX_DENSE_CLASSES:,} classes, which is too many for "
            f"{', '.join(names[:_MOST_NAMED])}{more}. {' '.join(ways_out)} The automatic model "
            "(auto: true) also takes so many."
        )
