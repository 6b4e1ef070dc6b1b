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
    """How texts become terms. The automatic model takes only `language` from here."""

    __pydantic_config__ = {"extra": "forbid"}

    language: Language | Literal["auto"] = "auto"
    """The language of the stemmer and stop list; `auto` recognises it, and `none` turns both
    off."""
    stemming: bool = True
    """Reduce each word to its stem."""
    stop_list: bool | str = True
    """Drop the language's stop words, or those of this file, which has one on each line."""
    lowercase: bool = True
    """Ignore letter case."""
    mask: bool = True
    """Replace long numbers and e-mail, web and IP addresses by placeholders."""
    min_words: Annotated[int, Ge(0)] = 0
    """Leave out documents with fewer words, not counting numbers and stop words."""
    min_documents: Annotated[int, Ge(1)] | Literal["auto"] = "auto"
    """A term must occur in this many training documents; `auto` is 3, or less where texts would
    lose most of their terms."""

    @property
    def lowest_min_documents(self) -> int:
        """That any training part may choose."""
        return self.min_documents if isinstance(self.min_documents, int) else 1


@dataclass(frozen=True)
class EvaluationSettings:
    """How documents are divided for training, tuning and testing."""

    __pydantic_config__ = {"extra": "forbid"}

    split: Literal["folds", "given", "holdout", "time", "none"] = "folds"
    """`folds` cross-validates, `given` follows the corpus's `split`, `holdout` divides 70:10:20,
    `time` tests on later documents, and `none` only fits the automatic model."""
    folds: Annotated[int, Interval(ge=2, le=100)] = 3
    """The number of stratified folds, or of test periods."""
    inner_folds: Annotated[int, Interval(ge=2, le=20)] = 3
    """The folds of each training part on which settings are tuned."""
    validation: Annotated[float, Interval(ge=0.05, le=0.5)] | None = None
    """Tune on this share of the training part, in place of inner folds."""
    beta: Annotated[float, Interval(gt=0, le=100)] = 1.0
    """The F-measure that tuning aims at: above 1 favours recall, and below 1 precision."""
    repeats: Annotated[int, Interval(ge=1, le=100)] = 1
    """How often the folds or the hold-out are drawn."""
    keep_related: bool = True
    """Keep related texts, such as a thread or near-copies, in one fold."""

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
    """The automatic model's settings."""

    __pydantic_config__ = {"extra": "forbid"}

    encoder: str | None = None
    """A pretrained sentence encoder to add: its name on Hugging Face, or its folder."""


@dataclass(frozen=True)
class Study:
    """A study scores each representation with each learner, on one corpus and the same folds."""

    __pydantic_config__ = {"extra": "forbid"}

    corpus: str
    """The name of a corpus under `corpora`."""
    prebuild_from: str | None = None
    """Another corpus, whose texts serve as unlabelled texts for `prebuild` and the automatic
    model."""
    preprocessing: Preprocessing = Preprocessing()
    """How texts become terms."""
    evaluation: EvaluationSettings = EvaluationSettings()
    """How documents are divided."""
    representations: tuple[Representation, ...] = ()  # `parse_config` gives the default ones
    """The representations to compare: by default `bow`, and `boc` with `reduce: random` and `k:
    150`."""
    learners: tuple[Learner, ...] = (Learner("svm-linear").resolved(),)
    """The learners to fit on each representation."""
    thresholds: tuple[Threshold, ...] = ("zero", "tuned")
    """Which classes a text gets: those scoring above `zero`, those above a `tuned` threshold, only
    the `top` one, or (`tuned-or-top`) the top one if none passes."""
    fit_on: Literal["training", "corpus"] = "training"
    """With `corpus`, terms, idf and concept vectors are also learned from the test texts, though
    never from their labels."""
    upper_bound: bool | tuple[str, ...] = False
    """Also tune all or the named representations on the test set, for the deliberately unfair
    `upper_bounds.csv`."""
    auto: bool | Auto = False
    """Also score the automatic model, and save it in `results/STUDY/model/`."""
    learning_curve: bool | tuple[Annotated[float, Interval(ge=0.001, le=1)], ...] = False
    """Also fit on these shares of each training part; `true` means `[0.125, 0.25, 0.5]`."""
    seed: Annotated[int, Ge(0)] = 0
    """The seed of the folds, random matrices, clusters and sampling."""
    compare: tuple[tuple[str, str], ...] = ()
    """Pairs to test against each other, such as `[[bow, auto]]`; a side may be
    `representation/learner/threshold`."""
    predict: Names = ()
    """Corpora that the automatic model labels, into `results/STUDY/labelled/`; it needs `auto`."""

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
