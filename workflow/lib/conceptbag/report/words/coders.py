"""How well the coders agree, in sentences, from the rows of agreement.csv."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import pandas as pd

from conceptbag.evaluate.errors.sheets import NO_LABEL
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Verdict
from conceptbag.report.words.wording import counted, figure, some

Row = dict[str, Any]

_RELIABLE, _TENTATIVE = 0.8, 0.667  # Krippendorff's own bounds
_MOST_CLASSES, _MOST_CODERS = 20, 5


class Agreement(NamedTuple):
    """The rows of the table, with the lowest alpha first. A class has its `title`."""

    whole: Row
    classes: list[Row]
    coders: list[Row]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        whole, *rows = table.to_dict("records")
        classes = [row | {"title": _title(row)} for row in rows if row["class"]]
        return cls(whole, classes, [row for row in rows if row["coder"]])

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self.whole["alpha"])

    @property
    def has_model(self) -> bool:
        return not math.isnan(self.whole["difference"])

    def sentences(self) -> Iterator[str]:
        whole = self.whole
        if not whole["texts"]:
            yield (
                "No text has answers from two coders, so their agreement cannot be measured. Have "
                "two of them code the same texts, drawn at random."
            )
            return
        texts = f"{counted(int(whole['texts']), 'text')} that several coded"
        if not self.is_defined:
            yield (
                f"Krippendorff's alpha is undefined: all answers are the same on the {texts}, so "
                "their agreement cannot be told from chance."
            )
            return
        yield (
            f"The {len(self.coders):,} coders agree with a Krippendorff's alpha of "
            f"{with_interval(whole)}, on the {texts}. {_judgement(whole)}"
        )
        if self.has_model:
            yield (
                f"On {int(whole['compared_texts']):,} of them that it was not trained on, the "
                f"model agrees with a coder at {with_interval(whole, 'model_')}, and the coders "
                f"with each other at {figure(whole['coders_alpha'], 'z.2f')}. {_comparison(whole)}"
            )


def with_interval(row: Row, prefix: str = "") -> str:
    alpha, low, high = (row[prefix + key] for key in ("alpha", "low", "high"))
    if math.isnan(alpha):
        return "undefined"
    span = "" if math.isnan(low) else f" (likely {figure(low, 'z.2f')} to {figure(high, 'z.2f')})"
    return figure(alpha, "z.2f") + span


def _title(row: Row) -> str:
    return "(no class)" if row["class"] == NO_LABEL else row.get("name") or row["class"]


def _judgement(whole: Row) -> str:
    if math.isnan(whole["low"]):
        return f"An interval takes {LEAST_EXAMPLES} such texts."
    if whole["alpha"] < _TENTATIVE:
        return f"That is low: {_TENTATIVE} is the usual least for tentative conclusions."
    if whole["alpha"] < _RELIABLE:
        return f"That serves for tentative conclusions; {_RELIABLE} counts as reliable."
    doubt = ", though these texts leave it in doubt" * (whole["low"] < _RELIABLE)
    return f"That reaches the {_RELIABLE} that counts as reliable{doubt}."


def _comparison(whole: Row) -> str:
    if whole["verdict"] == Verdict.UNTESTED:
        return "Those are too few to tell them apart."
    if whole["verdict"] != Verdict.CLEAR:
        return "The difference is within noise."
    side = "more" if whole["difference"] > 0 else "less"
    return f"So it agrees with a coder {side} than another coder does, by more than noise."


def coder_lines(table: pd.DataFrame) -> Iterator[str]:
    """For the terminal. None if the corpus has no coders."""
    if not len(table):
        return
    agreement = Agreement.of(table)
    yield from agreement.sentences()
    if not agreement.is_defined:
        return
    yield from _listed("class", "classes", "title", agreement.classes, _MOST_CLASSES)
    if len(agreement.coders) > 2:
        yield from _listed(
            "coder, with the others", "coders", "coder", agreement.coders, _MOST_CODERS
        )


def _listed(one: str, several: str, key: str, rows: list[Row], most: int) -> Iterator[str]:
    yield f"  Alpha of each {one}, the lowest first:"
    names = [some([row[key]]) for row in rows[:most]]
    for name, row in zip(names, rows, strict=False):
        texts = counted(int(row["texts"]), "text")
        yield f"    {name:{max(map(len, names))}}  {with_interval(row)} on {texts}{_beside(row)}"
    if len(rows) > most:
        yield f"    and {len(rows) - most:,} more {several}"


def _beside(row: Row) -> str:
    if math.isnan(row["model_alpha"]):
        return ""
    model, coders = (figure(row[key], "z.2f") for key in ("model_alpha", "coders_alpha"))
    if row["compared_texts"] == row["texts"]:
        return f"; the model with a coder {model}"
    return f"; on those held out {coders}, and the model with a coder {model}"
