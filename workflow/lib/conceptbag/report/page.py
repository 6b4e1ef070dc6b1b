"""The one page, for a study and for `conceptbag evaluate`. All that goes into it is escaped."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment
from scipy.special import expit

from conceptbag.evaluate.advice.next_steps import NextSteps, nearest_half
from conceptbag.evaluate.errors.documents import opening
from conceptbag.evaluate.errors.mistakes import surest_mistakes
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.stats.bootstrap import RESAMPLES
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Verdict
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.report.look import page_environment
from conceptbag.report.lookup import class_index, packed_index
from conceptbag.report.provenance import versions
from conceptbag.report.words.coders import Agreement
from conceptbag.report.words.result import failures, plain_result
from conceptbag.report.words.wording import (
    MEASURE_TITLES,
    counted,
    figure,
    of_100,
    p_value,
    percent,
    signed,
)

MOST_CLASSES = 200  # that get a panel of their own, and a row of the heat map

_MOST_BYTES = 9_800_000
_LEAST_INDEX_BYTES = 1_000_000  # even if a very large sweep fills the page
_INDEX_START = '<div id="lookup-data" hidden>'


def render_page(
    evaluation: Evaluation, classes: pd.DataFrame, steps: NextSteps, **sections: Any
) -> str:
    """`classes` is like `evaluation.classes`, with a `status`. page.html lists the `sections`."""
    classes = classes.assign(number=range(1, len(classes) + 1), gain=classes.get("gain"))
    classes.loc[classes["gain"].isna() | (classes["documents"] == 0), "gain"] = None
    rows = list(classes.rename(columns={"class": "label"}).itertuples(index=False))
    many = len(rows) > MAX_DENSE_CLASSES
    # A plain table would be too long, or would leave out classes that only a vocabulary has.
    needs_index = many or not evaluation.names.keys() <= set(classes["class"])
    index = class_index(evaluation, classes) if needs_index else ()
    opened = [*classes["class"][:MOST_CLASSES], *(row["class"] for row in evaluation.weakest)]
    compared = [row for row in rows if row.gain]
    compared.sort(key=lambda row: (row.gain.verdict == Verdict.UNTESTED, row.gain.value))
    page = render(
        "page.html",
        **sections,
        evaluation=evaluation,
        steps=steps,
        classes={row.label: row for row in rows},
        many=many,
        listed=rows[:MOST_CLASSES] if many else rows,
        compared=compared,
        mistakes=surest_mistakes(evaluation, list(dict.fromkeys(opened))),
        examples=_confused_texts(evaluation, steps),
        indexed=len(index),
        versions=versions(),
    )
    if not needs_index:
        return page
    room = max(_MOST_BYTES - len(page.encode(errors="replace")), _LEAST_INDEX_BYTES)
    return page.replace(_INDEX_START, _INDEX_START + packed_index(index, room), 1)


def _confused_texts(evaluation: Evaluation, steps: NextSteps) -> dict[str, str]:
    """The whole text of each example of a confusion, by its id. The table has only its start."""
    quoted = {*steps.confusions["example_1_id"], *steps.confusions["example_2_id"]}
    ids, texts, *_ = evaluation.documents
    return {own: text for own, text in zip(ids, texts, strict=True) if own in quoted}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def surest_first(rows: Iterable[Any]) -> list[Any]:
    """By the verdict on each row's `gain`. Rows with the same verdict keep their order."""
    return sorted(rows, key=lambda row: list(Verdict).index(row.gain.verdict))


@cache
def _environment() -> Environment:
    environment = page_environment()
    filters = (counted, figure, of_100, p_value, percent, signed)
    others = (expit, failures, nearest_half, opening, plain_result, surest_first)
    environment.filters |= {each.__name__: each for each in (*filters, *others)}
    environment.filters["records"] = lambda table: table.to_dict("records")
    environment.filters["coder_agreement"] = Agreement.of
    environment.tests |= {"nan": math.isnan, "infinite": math.isinf}
    environment.globals.update(Verdict=Verdict, resamples=RESAMPLES, least_examples=LEAST_EXAMPLES)
    environment.globals["measure_titles"] = MEASURE_TITLES
    return environment
