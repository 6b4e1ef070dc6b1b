"""Fill the page's templates. Everything that goes into them is escaped."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conceptbag.report.lookup import packed_index

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_BYTES = 9_800_000
_LEAST_INDEX_BYTES = 1_000_000  # even if a very large sweep fills the page
_INDEX_START = '<div id="lookup-data" hidden>'


def _figure(value: float, form: str = ".3f") -> str:
    return "–" if math.isnan(value) else format(value, form).replace("-", "−")


def _signed(value: float) -> str:
    return _figure(value, "+z.3f")


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def render_page(index: pd.DataFrame | None = None, **contents: Any) -> str:
    """`index` holds the classes to look up. It gets the room that the rest of the page leaves."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure, "signed": _signed, "counted": _counted}
    environment.filters["title_in"] = lambda key, titles: titles[key]
    environment.tests |= {"nan": math.isnan, "infinite": math.isinf}
    indexed = 0 if index is None else len(index)
    page = environment.get_template("page.html").render(contents, indexed=indexed)
    if index is None:
        return page
    room = max(_MOST_BYTES - len(page.encode()), _LEAST_INDEX_BYTES)
    return page.replace(_INDEX_START, _INDEX_START + packed_index(index, room), 1)
