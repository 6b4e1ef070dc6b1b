"""The one form that every vocabulary reader gives."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from conceptbag.corpora.document import one_line


class Name(NamedTuple):
    text: str
    language: str = ""  # a tag as the file has it, such as en-GB or sme; empty if it has none


class Entry(NamedTuple):
    """A class in all of the file's languages."""

    id: str
    names: Sequence[Name]
    synonyms: Sequence[Name] = ()
    broader: Sequence[str] = ()  # ids, which the file may lack
    notations: Sequence[str] = ()  # its codes, such as 629.2, or D009205 in MeSH
    tree_numbers: Sequence[str] = ()  # MeSH only
    is_deprecated: bool = False
    replaced_by: Sequence[str] = ()  # ids, which may be deprecated in their turn
    descriptions: Sequence[Name] = ()


def tidy(text: str) -> str:
    """On one line, and with its accents composed, as labels are."""
    return unicodedata.normalize("NFC", one_line(text))


def bare_id(text: str) -> str:
    """An id without the <> in which Annif writes it."""
    return text[1:-1].strip() if text.startswith("<") and text.endswith(">") else text
