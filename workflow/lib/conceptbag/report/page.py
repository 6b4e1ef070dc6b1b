"""Fill the page's templates. Everything that goes into them is escaped."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from conceptbag.report.lookup import packed_index
from conceptbag.report.wording import counted, figure, signed

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_BYTES = 9_800_000
_LEAST_INDEX_BYTES = 1_000_000  # even if a very large sweep fills the page
_INDEX_START = '<div id="lookup-data" hidden>'


def render_page(
    index: pd.DataFrame | None = None, template: str = "page.html", **contents: Any
) -> str:
    """`index` holds the classes to look up. It gets the room that the rest of the page leaves."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": figure, "signed": signed, "counted": counted}
    environment.filters["title_in"] = lambda key, titles: titles[key]
    environment.tests |= {"nan": math.isnan, "infinite": math.isinf}
    indexed = 0 if index is None else len(index)
    page = environment.get_template(template).render(contents, indexed=indexed)
    if index is None:
        return page
    room = max(_MOST_BYTES - len(page.encode()), _LEAST_INDEX_BYTES)
    return page.replace(_INDEX_START, _INDEX_START + packed_index(index, room), 1)
