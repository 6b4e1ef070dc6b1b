"""What a trip through a spreadsheet may do to an id or a text, and how to know it again."""

import hashlib
import re
import unicodedata
from difflib import SequenceMatcher

from conceptbag.corpora.labels.spellings import as_number
from conceptbag.io.spreadsheets import as_written

_ROW_NUMBER = re.compile(r"(0|[1-9][0-9]{0,8})([.,]0+)?")
# A number cut to 15 digits or fewer, or a date made of something like 1-2.
_MANGLED = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d{15,}|\d{4}-\d\d-\d\d 00:00:00")
_REPEAT_MARK = re.compile(r"(?<=.)#\d+$")
_UNSEEN = re.compile(r"[\s\x00-\x1f\ufffe\uffff']+")
_COMPARED_WORDS, _LEAST_LIKENESS = 500, 0.6


def id_key(document_id: str) -> str:
    """Also without the suffix that a corpus gives a repeated id."""
    return as_number(_REPEAT_MARK.sub("", as_written(document_id)))


def may_be_row_number(document_id: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(document_id))


def may_be_mangled(document_id: str) -> bool:
    return bool(_MANGLED.fullmatch(document_id))


def text_keys(title: str, text: str) -> set[bytes]:
    """For a text with its title and without, whatever its spacing and letter case."""
    plain = (unicodedata.normalize("NFC", each).casefold() for each in (title + text, text))
    bare = filter(None, (_UNSEEN.sub("", each) for each in plain))
    return {hashlib.blake2b(each.encode(), digest_size=16).digest() for each in bare}


def is_edited_from(text: str, original: str) -> bool:
    """Whether most of the one's words are in the other, in order, as in an excerpt too."""
    words, others = (each.casefold().split()[:_COMPARED_WORDS] for each in (text, original))
    blocks = SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= _LEAST_LIKENESS * len(words)
