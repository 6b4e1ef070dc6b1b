"""The checkout's Markdown files, as GitHub reads them."""

import re
import runpy
from functools import cache

from markdown_it import MarkdownIt

from projects import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = sorted(
    [
        *CHECKOUT.glob("*.md"),
        *DOCS.rglob("*.md"),
        *(CHECKOUT / folder / "README.md" for folder in ("config", "resources", "results")),
    ]
)


def name_of(page):
    return str(page.relative_to(CHECKOUT))


@cache
def script(name):
    """What a Python file under docs/ defines."""
    return runpy.run_path(str(DOCS / name))


@cache
def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    """The links, images, code and text outside the fenced blocks."""
    return [span for block in blocks(page) for span in block.children or ()]


def command_lines(block):
    lines = map(str.strip, block.content.replace("\\\n", " ").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def anchors(page):
    found, parsed = [], blocks(page)
    for opening, heading in zip(parsed, parsed[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(span.content for span in heading.children)
            found.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    return found
