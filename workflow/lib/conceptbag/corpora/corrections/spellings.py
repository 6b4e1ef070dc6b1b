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
_UNSEEN = re.compile(r"[\x00-\x1f\ufffe\uffff]+")
_COMPARED_WORDS, _LEAST_LIKENESS = 500, 0.6
NO_TEXT = hashlib.blake2b(digest_size=16).digest()  # the key of an empty text


def id_key(document_id: str) -> str:
    """Also without the suffix that a corpus gives a repeated id."""
    return as_number(_REPEAT_MARK.sub("", as_written(document_id)))


def may_be_row_number(document_id: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(document_id))


def may_be_mangled(document_id: str) -> bool:
    return bool(_MANGLED.fullmatch(document_id))


def text_key(text: str) -> bytes:
    """The same for a text whatever its spacing and letter case."""
    bare = "".join(unicodedata.normalize("NFC", text).casefold().split()).replace("'", "")
    bare = bare if bare.isprintable() else _UNSEEN.sub("", bare)
    return hashlib.blake2b(bare.encode(), digest_size=16).digest()


def text_keys(title: str, text: str) -> set[bytes]:
    """For a text with its title and without. An empty one has none."""
    return set(map(text_key, {title + text, text})) - {NO_TEXT}


def is_edited_from(text: str, original: str) -> bool:
    """Whether most of the one's words are in the other, in order, as in an excerpt too."""
    words, others = (each.casefold().split()[:_COMPARED_WORDS] for each in (text, original))
    blocks = SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= _LEAST_LIKENESS * len(words)
