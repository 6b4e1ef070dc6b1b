"""Steps: things that are fitted on a training part, such as a bag of words or a representation.

A step lists what it `needs`, and looks each up in a `Fitted`. In the workflow every step is a job,
and its needs are files. Elsewhere the same steps are fitted in memory, as they are asked for.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from conceptbag.io import layout

if TYPE_CHECKING:
    from conceptbag.splitting.parts import TrainingPart

Result = TypeVar("Result")


class Need(ABC, Generic[Result]):
    """Something that a step or a job can need: another step's result, or stored vectors."""

    rule: ClassVar[str]  # the name of the workflow's rule that makes it
    file: ClassVar[str]  # a pattern like those of `layout`, whose last wildcard is its name

    @property
    @abstractmethod
    def name(self) -> str:
        """The name of its file, which must differ whenever its settings do."""

    @property
    @abstractmethod
    def result(self) -> Any:
        """The `Artifact` class of what it gives."""

    def load(self, paths: Sequence[str]) -> Result:
        return self.result.load(*paths)

    @property
    def key(self) -> str:
        """Its name among a job's inputs."""
        return f"{self.rule}/{self.name}"

    @property
    def artifact(self) -> str:
        """Its file, with the study and the fold still to fill in."""
        return layout.fill(self.file, **{layout.last_wildcard(self.file): self.name})


class Step(Need[Result]):
    """A frozen dataclass of settings. The workflow gives each subclass that is in use a rule."""

    learns: ClassVar[bool] = True  # False if it only picks rows, so that it serves any subset

    @property
    def needs(self) -> Sequence[Need[Any]]:
        """What `fit` looks up. Each is made once for all the steps that need it."""
        return ()

    @property
    def modules(self) -> Sequence[str]:
        """Its code. A change there, or in what that imports, fits the step again."""
        return [type(self).__module__]

    @abstractmethod
    def fit(self, fitted: "Fitted") -> Result: ...


@dataclass
class Fitted:
    """The results of steps on one training part. What is not in `files` is fitted when asked for.

    A job that scores has files only, and no training part.
    """

    training: "TrainingPart | None" = None
    files: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by each need's key
    results: dict[str, Any] = field(default_factory=dict)  # likewise

    @property
    def part(self) -> "TrainingPart":
        if self.training is None:
            raise LookupError("`transform` may look up only what `transform_needs` lists.")
        return self.training

    def __getitem__(self, need: Need[Result]) -> Result:
        if need.key not in self.results:
            if isinstance(need, Step) and not self.files.get(need.key):
                self.results[need.key] = need.fit(self)
            else:
                self.results[need.key] = need.load(self.files[need.key])
        return self.results[need.key]


def with_their_needs(needs: Iterable[Need[Any]]) -> list[Need[Any]]:
    """These and all that they need in turn, each once, in an order in which they can be made."""
    found: dict[str, Need[Any]] = {}
    for need in needs:
        before = with_their_needs(need.needs) if isinstance(need, Step) else []
        found |= {each.key: each for each in (*before, need)}
    return list(found.values())
