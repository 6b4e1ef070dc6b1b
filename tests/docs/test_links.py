"""Links between the plain files. `make lint` checks those of the site."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from docs.pages import DOCS, PAGES, anchors, name_of, spans
from projects import CHECKOUT

# Where a message, template or comment may name a page.
SOURCES = ("workflow", "config", "profiles", "benchmarks", ".ci")
ENDINGS = ("", ".py", ".smk", ".html", ".js", ".rst", ".yaml", ".json", ".tex", ".md")


def leads_somewhere(address, page):
    parts = urlsplit(address)
    if parts.scheme:
        return True
    target = page.parent / unquote(parts.path) if parts.path else page
    return target.exists() and (not parts.fragment or unquote(parts.fragment) in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_images_lead_somewhere(page):
    addresses = filter(None, (span.attrGet("href") or span.attrGet("src") for span in spans(page)))
    assert [address for address in addresses if not leads_somewhere(address, page)] == []


def test_the_sites_menu_has_every_page():
    menu = re.findall(r"[\w/-]+\.md", (CHECKOUT / "mkdocs.yml").read_text())
    assert sorted(DOCS / name for name in menu) == sorted(DOCS.rglob("*.md"))


def test_the_pages_that_the_source_names_exist():
    named = [
        (name_of(file), address)
        for folder in SOURCES
        for file in (CHECKOUT / folder).rglob("*")
        if file.suffix in ENDINGS and file.is_file()
        for address in re.findall(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    ]
    assert named
    assert [each for each in named if not leads_somewhere(each[1], CHECKOUT / "README.md")] == []
