"""One learning algorithm with its search grid, and the name of its files."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from annotated_types import Interval, Len

from conceptbag.limits import MAX_GRID_POINTS

Grid = Annotated[tuple[Annotated[float, Interval(ge=1e-9, le=1e6)], ...], Len(1, 30)]

# The lists that a learner tunes over inside each fold. Any other list is swept.
TUNED_KEYS = ("C", "J", "gamma")


@dataclass(frozen=True)
class Learner:
    """Lists of `C`, `J` and `gamma` are tuned in each fold."""

    __pydantic_config__ = {"extra": "forbid"}

    kind: Literal["svm-linear", "svm-rbf", "svm-poly", "adaboost", "stump", "label-tree", "sklearn"]
    """A support vector machine (SVM), boosted decision stumps, one stump, a label tree (for over
    2,000 classes), or any scikit-learn classifier."""
    name: str = ""
    """Its name in the tables, needed where two learners differ only in their grids."""
    C: Grid | None = None
    """Up to 30 values of an SVM's cost to try; by default 2^−7 to 2^7, or 2^−2 to 2^10 for
    `svm-rbf`."""
    J: Grid = (1.0,)
    """How many times more an SVM's error on a positive example costs."""
    gamma: Grid | None = None
    """Up to 30 values of `svm-rbf`'s kernel parameter to try; by default 0.01 to 100."""
    tuning: Literal["shared", "per-class"] = "shared"
    """Whether an SVM or `sklearn` gets one setting for all classes, or one for each."""
    degree: Annotated[int, Interval(ge=2, le=10)] = 2
    """The degree of `svm-poly`'s kernel."""
    solver: Literal["auto", "liblinear"] = "auto"
    """`liblinear` makes `svm-linear` solve LIBLINEAR's problem on small corpora too."""
    rounds: Annotated[int, Interval(ge=1, le=5000)] = 10
    """The number of stumps in `adaboost`."""
    sampling: Literal["none", "under", "over"] = "none"
    """`under` drops negative training examples, and `over` repeats positive ones; not for
    `label-tree`."""
    ratio: Annotated[float, Interval(ge=0.1, le=1000)] = 1.0
    """The negatives for each positive that `sampling` aims at."""
    estimator: str = ""
    """The class for `sklearn`, such as `sklearn.naive_bayes.ComplementNB`."""
    params: dict[str, Any] | None = field(default=None, hash=False)
    """The arguments of `estimator`; lists among them are tuned."""

    @property
    def needs_gram_matrix(self) -> bool:
        return self.kind in ("svm-rbf", "svm-poly")

    @property
    def takes_many_classes(self) -> bool:
        """The others fit every class on all documents."""
        return self.kind == "label-tree"

    def keys_in_use(self) -> set[str]:
        if self.takes_many_classes:
            return {"kind", "name"}
        own = {
            "svm-linear": {"C", "J", "tuning", "solver"},
            "svm-rbf": {"C", "J", "gamma", "tuning"},
            "svm-poly": {"C", "J", "tuning", "degree"},
            "adaboost": {"rounds"},
            "stump": set(),
            "sklearn": {"estimator", "params", "tuning"},
        }[self.kind]
        return (
            own | {"kind", "name", "sampling"} | ({"ratio"} if self.sampling != "none" else set())
        )

    def resolved(self) -> "Learner":
        """Drop the settings without effect, and give the learner its name."""
        if self.kind == "sklearn":
            self._check_estimator()
        kept = Learner(**{key: getattr(self, key) for key in self.keys_in_use()})
        return replace(kept, name=kept.name or kept._usual_name())

    def _check_estimator(self) -> None:
        if not re.fullmatch(r"\w+(\.\w+)+", self.estimator, re.ASCII):
            raise ValueError(
                "sklearn needs estimator: a class with its module, such as "
                "sklearn.naive_bayes.ComplementNB"
            )
        lists = [own for own in (self.params or {}).values() if isinstance(own, list)]
        if not 0 < (points := math.prod(map(len, lists))) <= MAX_GRID_POINTS:
            raise ValueError(
                f"the lists in params make a grid of {points:,} points, but it must have 1 to "
                f"{MAX_GRID_POINTS:,}"
            )

    def _usual_name(self) -> str:
        parts = [
            self.estimator.rpartition(".")[2].strip("_") or self.kind,
            f"d{self.degree}" if self.degree != Learner.degree else "",
            f"r{self.rounds}" if self.rounds != Learner.rounds else "",
            f"{self.sampling}{self.ratio:g}" if self.sampling != "none" else "",
        ]
        return "-".join(filter(None, parts))
