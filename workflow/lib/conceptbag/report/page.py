"""Fill the page's templates. Everything that goes into them is escaped."""

import math
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conceptbag.evaluate.advice.next_steps import nearest_half
from conceptbag.evaluate.diagnosis import Diagnosis
from conceptbag.evaluate.errors.mistakes import opening
from conceptbag.evaluate.stats.bootstrap import RESAMPLES
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, Verdict
from conceptbag.evaluate.study.class_index import class_index, needs_index
from conceptbag.evaluate.study.heat_map import MOST_CLASSES
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.report.failure_words import failure_lines
from conceptbag.report.lookup import packed_index
from conceptbag.report.model_words import plain_result
from conceptbag.report.provenance import versions
from conceptbag.report.wording import (
    MEASURE_TITLES,
    counted,
    figure,
    of_100,
    p_value,
    percent,
    signed,
)

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_BYTES = 9_800_000
_LEAST_INDEX_BYTES = 1_000_000  # even if a very large sweep fills the page
_INDEX_START = '<div id="lookup-data" hidden>'


def render_page(diagnosis: Diagnosis, template: str = "page.html", **contents: Any) -> str:
    """The classes to look up, if the page cannot list all, get the room that the rest leaves."""
    index = class_index(diagnosis) if needs_index(diagnosis) else None
    many = len(diagnosis.classes) > MAX_DENSE_CLASSES
    contents |= {
        "diagnosis": diagnosis,
        "many": many,
        "listed": list(diagnosis.classes.values())[: MOST_CLASSES if many else None],
        "indexed": 0 if index is None else len(index),
        "versions": versions(),
    }
    page = _environment().get_template(template).render(contents)
    if index is None:
        return page
    room = max(_MOST_BYTES - len(page.encode(errors="replace")), _LEAST_INDEX_BYTES)
    return page.replace(_INDEX_START, _INDEX_START + packed_index(index, room), 1)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (counted, figure, nearest_half, of_100, opening, percent, plain_result, signed)
    environment.filters |= {each.__name__: each for each in filters}
    environment.filters |= {"p_value": p_value, "failure_lines": failure_lines}
    environment.globals["measure_titles"] = MEASURE_TITLES
    environment.filters["records"] = lambda table: table.to_dict("records")
    environment.tests |= {"nan": math.isnan, "infinite": math.isinf}
    environment.globals.update(Verdict=Verdict, resamples=RESAMPLES, least_examples=LEAST_EXAMPLES)
    return environment
