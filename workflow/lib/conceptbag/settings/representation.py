"""One way to turn documents into vectors, and the names of its files."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from conceptbag.errors import ConfigError

Context = Literal["dor", "tcor-doc", "tcor-sw", "pretrained"]
Criterion = Literal[
    "gain-ratio", "information-gain", "weka-gain-ratio", "document-frequency", "mutual-information"
]

CRITERIA = {
    "gain-ratio": "gr",
    "information-gain": "ig",
    "weka-gain-ratio": "wgr",
    "document-frequency": "df",
    "mutual-information": "mi",
}
NEEDS_MODEL = "the pretrained context needs model: a file of word vectors, or an encoder's name"
_MAX_CHARACTER_NGRAM = 8


@dataclass(frozen=True)
class Terms:
    """What counts as a term: word n-grams from one word up, or character n-grams."""

    word_ngrams: int = 1
    char_ngrams: str | None = None

    @property
    def character_lengths(self) -> range:
        bounds = [int(bound) for bound in str(self.char_ngrams).split("-")]
        return range(bounds[0], bounds[-1] + 1)


@dataclass(frozen=True)
class Representation:
    """docs/configuration.md explains each field."""

    __pydantic_config__ = {"extra": "forbid"}

    kind: Literal["bow", "boc", "ib", "encoder", "vectors"]
    word_ngrams: Annotated[int, Interval(ge=1, le=4)] = 1
    char_ngrams: int | str | None = None
    weighting: Literal["tf-idf", "counts"] | None = None
    context: Context = "dor"
    window: Annotated[int, Interval(ge=1, le=50)] = 8
    prebuild: bool = False
    unit_concepts: bool = True
    reduce: Literal["none", "random", "lsi"] | Criterion = "none"
    k: Annotated[int, Interval(ge=1, le=1_000_000)] | None = None
    e: int | str = "k/10"
    matrix: Literal["ternary", "gaussian", "achlioptas-dense", "achlioptas-sparse"] = "ternary"
    method: Literal["batches", "one-shot", "indexing"] = "batches"
    xi: Annotated[float, Interval(gt=0, le=1)] | None = None
    scope: Literal["local", "average", "max"] = "local"
    seed: Annotated[int, Ge(0)] = 0
    model: str = "Xenova/all-MiniLM-L6-v2"
    alias: str | None = None
    path: str | None = None

    @property
    def selects(self) -> bool:
        return self.reduce in CRITERIA

    @property
    def is_embedded(self) -> bool:
        """Whether a document's vector is the same in every fold, and owes nothing to our terms."""
        return self.kind in ("encoder", "vectors")

    @property
    def is_pretrained(self) -> bool:
        return (self.kind, self.context) == ("boc", "pretrained")

    @property
    def terms(self) -> Terms:
        return Terms(self.word_ngrams, None if self.char_ngrams is None else str(self.char_ngrams))

    def keys_in_use(self) -> set[str]:
        """The settings that have an effect on this representation."""
        if self.is_embedded:
            return {"kind", "model" if self.kind == "encoder" else "path", "alias"}
        keys = {"kind", "weighting", "char_ngrams"}
        if self.char_ngrams is None:
            keys.add("word_ngrams")
        if self.kind == "ib":
            return keys | {"k", "seed"}
        keys.add("reduce")
        if self.kind == "boc":
            keys |= {"context", "prebuild", "unit_concepts"}
            if self.context == "tcor-sw":
                keys.add("window")
            if self.is_pretrained:
                keys |= {"model", "alias"}
        if self.selects:
            keys |= {"scope", "k" if self.xi is None else "xi"}
        elif self.reduce == "lsi":
            keys.add("k")
        elif self.reduce == "random":
            keys |= {"k", "matrix", "seed"}
            if self.matrix == "ternary":
                keys.add("e")
            if self.kind == "boc":
                keys.add("method")
        return keys

    def resolved(self) -> "Representation":
        """Check the settings together, drop those without effect, and work out `e`."""
        in_use = self.keys_in_use()
        if "path" in in_use and not self.path:
            raise ValueError("vectors needs path: a table with each document's id and vector")
        if "k" in in_use and self.k is None:
            needs = "xi (the share kept) or k" if self.selects else "k"
            raise ValueError(f"{'ib' if self.kind == 'ib' else self.reduce} needs {needs}")
        if "char_ngrams" in in_use and self.char_ngrams is not None:
            self._check_char_ngrams()
        if "window" in in_use and self.terms != Terms():
            raise ValueError("tcor-sw slides over single words, so it takes no n-grams")
        if self.is_pretrained and self.terms != Terms():
            raise ValueError("pretrained vectors belong to single words, so they take no n-grams")
        kept = Representation(**{key: getattr(self, key) for key in in_use})
        if "e" in in_use:
            kept = replace(kept, e=_even_density(self.e, self.k or 0))
        return replace(kept, weighting=kept.weighting or kept._usual_weighting)

    def check_exportable(self) -> None:
        if self.kind == "vectors":
            raise ConfigError(
                f"{self.name} cannot be exported: its vectors were made elsewhere, so a model "
                "could make none for a new text. Its figures in the study stand."
            )

    def _check_char_ngrams(self) -> None:
        if re.fullmatch(r"[1-9](-[1-9])?", str(self.char_ngrams)):
            lengths = self.terms.character_lengths
            if lengths and lengths[-1] <= _MAX_CHARACTER_NGRAM:
                return
        raise ValueError(
            f"char_ngrams is {self.char_ngrams}, but must be a length such as 4 or a range such "
            f"as 3-5, up to {_MAX_CHARACTER_NGRAM}"
        )

    @property
    def _usual_weighting(self) -> Literal["tf-idf", "counts"]:
        from_slides = self.kind == "ib" or (self.kind, self.reduce) == ("bow", "mutual-information")
        return "counts" if from_slides else "tf-idf"

    @property
    def _bag_suffix(self) -> str:
        words = f"-w{self.word_ngrams}" if self.word_ngrams > 1 else ""
        characters = f"-c{self.char_ngrams}" if self.char_ngrams else ""
        return words + characters + ("-pre" if self.prebuild else "")

    @property
    def bag_name(self) -> str:
        return "bow" + self._bag_suffix

    @property
    def concepts_name(self) -> str:
        context = self.vectors_name if self.is_pretrained else self.context
        return context + self._unless_default("window", "-win") + self._bag_suffix

    @property
    def vectors_name(self) -> str:
        return f"pretrained-{self.encoder_name}"

    @property
    def encoder_name(self) -> str:
        ending = self.model.rstrip("/").rsplit("/", 1)[-1]
        ending = self.alias or (
            PurePath(self.path.removesuffix(".gz")).stem if self.path else ending
        )
        return re.sub(r"[^A-Za-z0-9.]+", "-", ending)[:200]

    @property
    def source_name(self) -> str:
        """The name before any reduction."""
        if self.is_embedded:
            return f"{self.kind}-{self.encoder_name}"
        name = {
            "bow": self.bag_name,
            "ib": f"ib-k{self.k}{self._bag_suffix}",
            "boc": self.concepts_name + ("" if self.unit_concepts else "-raw"),
        }[self.kind]
        if self.weighting not in (None, self._usual_weighting):
            name += "-" + str(self.weighting).replace("-", "")
        return name

    @property
    def ranking_name(self) -> str:
        return f"{self.source_name}_{CRITERIA[self.reduce]}"

    @property
    def name(self) -> str:
        if self.selects:
            size = f"k{self.k}" if self.xi is None else f"xi{self.xi:g}"
            return f"{self.ranking_name}-{size}{self._unless_default('scope', '-')}"
        if self.reduce == "lsi":
            return f"{self.source_name}_lsi-k{self.k}"
        seed = self._unless_default("seed", "-seed")
        if self.reduce == "random":
            matrix = f"e{self.e}" if self.matrix == "ternary" else self.matrix
            method = self._unless_default("method", "-")
            return f"{self.source_name}_rm-k{self.k}-{matrix}{method}{seed}"
        return self.source_name + seed

    @property
    def family(self) -> str | None:
        """What the sizes of one method have in common, or None if no size was chosen."""
        if self.k is None and self.xi is None:
            return None
        return re.sub(r"-(k\d+(-e\d+)?|xi[\d.]+(e-\d+)?|seed\d+)", "", self.name)

    def _unless_default(self, key: str, prefix: str) -> str:
        value = getattr(self, key)
        return "" if value == getattr(Representation, key) else f"{prefix}{value}"


def _even_density(e: int | str, k: int) -> int:
    """The non-zeros in a row of the random matrix. A share is rounded up to an even number."""
    if isinstance(e, str):
        share = re.fullmatch(r"k */ *([1-9]\d*)", e.strip())
        if not share:
            raise ValueError(f'e is "{e}", but must be an even number or a share such as k/10')
        e = 2 * math.ceil(k / (2 * int(share[1])))
    if e % 2 or e < 2:
        raise ValueError(
            f"e is {e}, but must be even and at least 2: half of the entries are +1 and half are -1"
        )
    if e > k:
        raise ValueError(f"e is {e}, but cannot be more than k, which is {k}")
    return e
