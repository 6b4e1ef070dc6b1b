"""The text of a file that is one document: plain text, or with an extra, PDF or Word's .docx."""

import io
import logging
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import IO

from conceptbag.corpora.raw.files import as_text, reporting_damage, suffix, too_long
from conceptbag.corpora.raw.reader_input import ReaderInput, listing, shortened
from conceptbag.corpora.raw.recognition import BINARY_SIGNS, Kind, kind_of
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS, MAX_DOCUMENT_FILE_BYTES
from conceptbag.settings.corpus import DOCUMENT_ENDINGS, TABLE_ENDINGS

_USUAL_BYTES = 65_536
_START_BYTES = 4096
# Word stores a text box twice, and keeps moved text in its old place as well.
_NO_COPY = "[not(ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"


class NoTextError(InputError):
    """The file has no text to take out, as a scan has none."""


def scans_remark(names: Sequence[str]) -> str:
    return (
        f"Files left out for having no text: {len(names):,}. A scan needs OCR first. They are: "
        f"{listing(names)}."
    )


def document_bytes(stream: IO[bytes], name: PurePath, where: str) -> bytes:
    is_text = suffix(name) not in DOCUMENT_ENDINGS
    most = 4 * MAX_DOCUMENT_CHARACTERS if is_text else MAX_DOCUMENT_FILE_BYTES
    with reporting_damage(where):
        # A read sets aside all the room that it asks for, which takes longer than reading a page.
        content = stream.read(_USUAL_BYTES)
        if len(content) == _USUAL_BYTES:
            content += stream.read(max(0, most + 1 - _USUAL_BYTES))
    if len(content) > most and is_text:
        raise too_long(where)
    if len(content) > most:
        raise LimitError(
            f"{where} is larger than the limit of {most:,} bytes. Save its text as a .txt file."
        )
    return content


def document_text(content: bytes, name: PurePath, where: str, reader_input: ReaderInput) -> str:
    """`where` is what messages call the file."""
    if reader_input.settings.format == "folders":  # The others know what their folders hold.
        kind, ending = kind_of(content[:_START_BYTES], reader_input.encoding), suffix(name)
        if kind == Kind.PDF or (kind == Kind.ZIP and ending == ".docx"):
            return _extracted(_pdf_pages if kind == Kind.PDF else _docx_runs, content, where)
        if kind in (Kind.RIS, Kind.WOS, Kind.WOS_TABS) or ending in TABLE_ENDINGS:
            raise not_one_text(where, kind or Kind.TABLE, reader_input)
        if kind in BINARY_SIGNS or ending in DOCUMENT_ENDINGS:
            found = f"looks like {kind}" if kind else f"is no {ending} file"
            raise InputError(f"{where} {found}. Save it as text, PDF or .docx, or remove it.")
    with as_text(io.BytesIO(content), where, reader_input) as file:
        text = file.read()
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise too_long(where)
    return text


def not_one_text(where: str, kind: Kind, reader_input: ReaderInput) -> InputError:
    file_format = "medline" if kind == Kind.MEDLINE else "table"
    return InputError(
        f"{where} looks like {kind}, and not one text. Set {reader_input.key('format')} to "
        f"{file_format}, or move it out of the folders."
    )


def _extracted(pieces_of: Callable[[IO[bytes]], Iterator[str]], content: bytes, where: str) -> str:
    pieces, characters = [], 0
    try:
        for piece in pieces_of(io.BytesIO(content)):
            pieces.append(piece)
            if (characters := characters + len(piece)) > MAX_DOCUMENT_CHARACTERS:
                break
    except ImportError:
        raise InputError(
            f'Reading {where} needs the extra "documents": pip install ".[documents]" in the '
            "checkout."
        ) from None
    except Exception as error:  # Both libraries fail in many ways on a damaged file.
        raise InputError(
            f"Cannot read {where}: it is damaged or needs a password ({shortened(repr(error))}). "
            "Save it again, or remove it."
        ) from error
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise too_long(where)
    # A PDF may spell "fi" as one character, and may hold half of a surrogate pair.
    text = unicodedata.normalize("NFKC", "".join(pieces)).encode(errors="replace").decode()
    if not any(map(str.isalpha, text)):
        raise NoTextError(where)
    return text


def _pdf_pages(stream: IO[bytes]) -> Iterator[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It warns of each flaw that it mends.
    return (page.extract_text() + "\n" for page in pypdf.PdfReader(stream).pages)


def _docx_runs(stream: IO[bytes]) -> Iterator[str]:
    """Also those in tables, links and tracked insertions, which `paragraphs` leaves out."""
    import docx

    elements = docx.Document(stream).element.body.xpath(f"(.//w:p | .//w:r){_NO_COPY}")
    return ("\n" if each.tag.endswith("}p") else each.text for each in elements)
