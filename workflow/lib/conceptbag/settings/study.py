"""A study: one corpus, one set of folds, and the candidates to compare on them."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from conceptbag.represent.representation import Representation
from conceptbag.settings.corpus import Names
from conceptbag.settings.learner import Learner
from conceptbag.settings.pairs import Triple, expand_pair

Language = Literal[
    "none",
    "arabic",
    "danish",
    "dutch",
    "english",
    "finnish",
    "french",
    "german",
    "hungarian",
    "italian",
    "norwegian",
    "portuguese",
    "romanian",
    "russian",
    "spanish",
    "swedish",
]
Threshold = Literal["zero", "tuned", "top", "tuned-or-top"]

AUTO = "auto"
RECOGNISED = "auto"  # in place of a language

_CURVE_SHARES = (0.125, 0.25, 0.5)


@dataclass(frozen=True)
class Preprocessing:
    __pydantic_config__ = {"extra": "forbid"}

    language: Language | Literal["auto"] = "auto"
    stemming: bool = True
    stop_list: bool | str = True
    lowercase: bool = True
    mask: bool = True
    min_words: Annotated[int, Ge(0)] = 0
    min_documents: Annotated[int, Ge(1)] | Literal["auto"] = "auto"

    @property
    def lowest_min_documents(self) -> int:
        """That any training part may choose."""
        return self.min_documents if isinstance(self.min_documents, int) else 1


@dataclass(frozen=True)
class EvaluationSettings:
    __pydantic_config__ = {"extra": "forbid"}

    split: Literal["folds", "given", "holdout", "time", "none"] = "folds"
    folds: Annotated[int, Interval(ge=2, le=100)] = 3
    inner_folds: Annotated[int, Interval(ge=2, le=20)] = 3
    validation: Annotated[float, Interval(ge=0.05, le=0.5)] | None = None
    beta: Annotated[float, Interval(gt=0, le=100)] = 1.0
    repeats: Annotated[int, Interval(ge=1, le=100)] = 1
    keep_related: bool = True  # related texts, such as a thread or near-copies, stay in one fold

    @property
    def folds_a_repeat(self) -> int:
        return self.folds if self.split in ("folds", "time") else int(self.split != "none")

    @property
    def fold_count(self) -> int:
        """Repeats go on numbering the folds."""
        return self.repeats * self.folds_a_repeat

    @property
    def validation_share(self) -> float | None:
        """The share of the training part that tunes, or None for inner folds."""
        # A 70:10:20 hold-out validates on 10 of the 80 parts that are not tested.
        return self.validation or (1 / 8 if self.split == "holdout" else None)


@dataclass(frozen=True)
class Auto:
    __pydantic_config__ = {"extra": "forbid"}

    encoder: str | None = None


@dataclass(frozen=True)
class Study:
    """docs/configuration.md explains each field."""

    __pydantic_config__ = {"extra": "forbid"}

    corpus: str
    prebuild_from: str | None = None
    preprocessing: Preprocessing = Preprocessing()
    evaluation: EvaluationSettings = EvaluationSettings()
    representations: tuple[Representation, ...] = ()  # `parse_config` gives the default ones
    learners: tuple[Learner, ...] = (Learner("svm-linear").resolved(),)
    thresholds: tuple[Threshold, ...] = ("zero", "tuned")
    fit_on: Literal["training", "corpus"] = "training"
    upper_bound: bool | tuple[str, ...] = False
    auto: bool | Auto = False
    learning_curve: bool | tuple[Annotated[float, Interval(ge=0.001, le=1)], ...] = False
    seed: Annotated[int, Ge(0)] = 0
    compare: tuple[tuple[str, str], ...] = ()
    predict: Names = ()  # the corpora that its model labels

    @property
    def corpora(self) -> list[str]:
        """Its own corpus, and then any `prebuild_from`."""
        return [self.corpus, *filter(None, [self.prebuild_from])]

    @property
    def is_scored(self) -> bool:
        return self.evaluation.split != "none"

    @property
    def swept(self) -> tuple[Representation, ...]:
        """The representations that are learned from."""
        return self.representations if self.learners else ()

    @property
    def candidates(self) -> list[tuple[str, str]]:
        """The names of each representation and learner that are scored together."""
        swept = [(r.name, learner.name) for r in self.representations for learner in self.learners]
        return swept + ([(AUTO, AUTO)] if self.auto else [])

    @property
    def pairs(self) -> list[tuple[Triple, Triple]]:
        """The candidates, with their thresholds, that `compare` sets against each other."""
        triples = [(*own, str(name)) for own in self.candidates for name in self.thresholds]
        found: dict[frozenset[Triple], tuple[Triple, Triple]] = {}
        for pair in (pair for named in self.compare for pair in expand_pair(named, triples)):
            found.setdefault(frozenset(pair), pair)
        return list(found.values())

    @property
    def curve_shares(self) -> list[float]:
        """Those to fit, in rising order. The whole training part is fitted anyway."""
        shares = _CURVE_SHARES if self.learning_curve is True else self.learning_curve or ()
        return sorted({float(share) for share in shares if share < 1})

    @property
    def upper_bound_candidates(self) -> list[tuple[str, str]]:
        chosen = self.upper_bound or ()
        return [
            (representation, learner)
            for representation, learner in self.candidates
            if representation != AUTO and (chosen is True or representation in chosen)
        ]
