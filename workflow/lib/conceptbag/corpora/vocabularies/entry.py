"""The one form that every vocabulary reader gives."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from conceptbag.corpora.document import one_line


class Name(NamedTuple):
    text: str
    language: str = ""  # an ISO code; empty if the file states none


class Entry(NamedTuple):
    """A class in all of the file's languages."""

    id: str
    names: Sequence[Name]
    synonyms: Sequence[Name] = ()
    broader: Sequence[str] = ()  # ids, which the file may lack
    tree_numbers: Sequence[str] = ()  # MeSH only
    descriptor_ui: str = ""  # MeSH only, such as D009205


def tidy(text: str) -> str:
    """On one line, and with its accents composed, as labels are."""
    return unicodedata.normalize("NFC", one_line(text))


def bare_id(text: str) -> str:
    """An id without the <> in which Annif writes it."""
    return text[1:-1].strip() if text.startswith("<") and text.endswith(">") else text
