"""What every representation is: its keys in a config, its name, `fit` and `transform`."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from conceptbag.errors import ConfigError
from conceptbag.io import layout
from conceptbag.represent.steps import Fitted, Need, Step

if TYPE_CHECKING:
    from conceptbag.arrays.matrices import Matrix
    from conceptbag.represent.features import Features
    from conceptbag.splitting.documents import Documents
    from conceptbag.splitting.parts import Size

USUAL_DIMENSIONS = 384  # of embeddings and word vectors, until they have been read
BATCH_BYTES = 400e6  # of the dense blocks that a job works through


class Footprint(NamedTuple):
    """A representation's rough size, from which its jobs' memory follows."""

    columns: float  # that one class learns from
    features_bytes: float
    shared_bytes: float = 0  # on disk, of each step that it needs
    working_bytes: float = 0  # that fitting holds besides
    is_sparse: bool = False
    matrices: int = 1  # more if each inner fold has features of its own


@dataclass(frozen=True)
class Representation(Step["Features"]):
    """One way to turn documents into vectors. A subclass's fields are its keys in a config."""

    __pydantic_config__ = {"extra": "forbid"}

    rule = "fit_representation"
    file = layout.FEATURES
    # What it does, for someone who knows no method's name. It follows "It".
    idea: ClassVar[str] = "learns from numbers that describe each text"

    kind: str

    @abstractmethod
    def fit(self, fitted: Fitted) -> "Features":
        """Learn from `fitted.part`. The result holds its labelled documents' features."""

    @abstractmethod
    def transform(self, documents: "Documents", fitted: Fitted) -> "Matrix":
        """Any documents' features, a row for each. `fitted[self]` is what `fit` gave."""

    @property
    def transform_needs(self) -> Sequence[Need[Any]]:
        """What `transform` looks up besides `fitted[self]`."""
        return self.needs

    @property
    def parts(self) -> Sequence["Representation"]:
        """The representations whose features it sets side by side; only itself, unless a union."""
        return [self]

    @property
    def result(self) -> type["Features"]:
        from conceptbag.represent.features import Features  # reading a config needs no arrays

        return Features

    def keys_in_use(self) -> set[str]:
        """The keys that have an effect, with the others as they are."""
        return {field.name for field in fields(self)}

    def resolved(self) -> Self:
        """A copy whose keys without effect are at their defaults. Raises ValueError on a clash."""
        return type(self)(**{key: getattr(self, key) for key in self.keys_in_use()})

    @property
    def name(self) -> str:
        """Its kind, its size, and the other keys that are not at their defaults."""
        own = ((field.name, getattr(self, field.name), field.default) for field in fields(self)[1:])
        said = (
            f"-{key}{value}" for key, value, usual in own if value != usual or key in self.sizes
        )
        return self.kind + re.sub(r"[^\w.-]+", "-", "".join(said))

    @property
    def sizes(self) -> dict[str, Any]:
        """The keys that the report draws curves over."""
        return {key: getattr(self, key) for key in ("k", "e", "xi") if key in self.keys_in_use()}

    @property
    def family(self) -> str | None:
        """What the sizes of one method have in common, or None if no size was chosen."""
        size_or_seed = r"-(k\d+(-e\d+)?|xi[\d.]+(e-\d+)?|seed\d+)"
        return re.sub(size_or_seed, "", self.name) if self.sizes else None

    @property
    def description(self) -> str:
        """In plain words, for the report."""
        return f"the representation {self.name}"

    @property
    def learns_labels(self) -> bool:
        """Whether it weighs every term for every class, which limits the number of classes."""
        return False

    @property
    def selects_for_each_class(self) -> bool:
        return False

    def footprint(self, size: "Size") -> Footprint:
        columns = self.sizes.get("k", USUAL_DIMENSIONS)
        return Footprint(columns, features_bytes=4 * size.documents * columns)

    def check_size(self, size: "Size") -> None:  # noqa: B027
        """Refuse, before anything is fitted, what is sure to be past a limit."""

    def check_exportable(self) -> None:
        """Refuse, unless a saved model can make these features for a new text."""
        raise ConfigError(
            f"{self.name} cannot be exported: a saved model holds no code, so it could not run "
            "this representation's own transform. Its figures in the study stand."
        )
