"""BibTeX and BibLaTeX. The columns are the entries' fields, and the id is the citation key."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import regex

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import too_long, whole_text
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import Kind
from conceptbag.corpora.references.columns import divided, references_table
from conceptbag.corpora.tables.records import Record
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

_USUAL_COLUMNS = {
    "title": ("title",),
    "abstract": ("abstract",),
    "keywords": ("keywords", "keyword", "author_keywords"),
    "year": ("year", "date"),
}
# JabRef's groups and Mendeley's tags are lists as well.
_LISTS = {*_USUAL_COLUMNS["keywords"], "groups", "mendeley-tags", "keywords-plus"}
# Databases leave these signs unescaped, and to LaTeX the % of "50% of" would begin a comment.
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")
_LINK_TARGET = re.compile(r"\\href\{[^{}]*\}")
_COMMENTED_OUT = re.compile(r"^[ \t]*%[% \t]*(@|[\w-]+[ \t]*=).*", re.MULTILINE)
# A value is made of texts in braces or quotes and the names of strings, with # between them.
_VALUE = regex.compile(
    r"""(?:(?P<piece>
          (?P<braced> \{ (?: \\[{}] | [^{}] | (?&braced) )*+ \} )
        | " (?: \\" | (?&braced) | [^"] )*+ "
        | [^\#{}"]++
        ) \s*+ (?: \#\s*+ | $ ))*+""",
    regex.VERBOSE,
)


def bibtex_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    records = _records(whole_text(lines, reader_input.source), reader_input.source)
    return references_table(records, Kind.BIBTEX, _USUAL_COLUMNS, reader_input)


def _records(text: str, source: str) -> Iterator[Record]:
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    strings: dict[str, str] = {}
    # Its own next steps would not join a value's pieces, and would pass over some entries.
    for found in bibtexparser.parse_string(_COMMENTED_OUT.sub("", text), parse_stack=[]).blocks:
        line = (found.start_line or 0) + 1
        where = f"The entry at line {line:,} of {source}"
        # A block that repeats a key or a field counts as failed, but is whole.
        block = found.ignore_error_block if isinstance(found, ParsingFailedBlock) else found
        if block is None:
            raise _unsound(where)
        if isinstance(block, String):
            strings[block.key.lower()] = _joined(block.value, strings, where)
        elif isinstance(block, Entry) and block.entry_type not in ("set", "xdata"):
            fields = _fields((own.key, _joined(own.value, strings, where)) for own in block.fields)
            yield line, fields | {"id": block.key, "entry_type": block.entry_type}


def _unsound(where: str) -> InputError:
    return InputError(
        f"{where} is not sound BibTeX. Check that its braces and quotes are closed, and that a "
        "comma follows each field."
    )


def _joined(value: str, strings: dict[str, str], where: str) -> str:
    if not (match := _VALUE.fullmatch(value)):
        raise _unsound(where)
    pieces = [piece.strip() for piece in match.captures("piece")]
    texts = [own[1:-1] if own[:1] in '{"' else strings.get(own.lower(), own) for own in pieces]
    if sum(map(len, texts)) > MAX_DOCUMENT_CHARACTERS:  # as strings of strings can soon be
        raise too_long(where)
    return "".join(texts)


def _fields(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, latex in pairs:
        name, value = key.lower(), _plain(latex)
        if name in _LISTS:
            items = divided(value, ";" if ";" in value else ",") or ()
            fields[name] = [*(fields.get(name) or ()), *items] or None
        else:
            fields[name] = f"{fields.get(name, '')} {value}".strip()
    return fields


def _plain(latex: str) -> str:
    if "\\" in latex:
        escaped = _BARE_SIGN.sub(r"\\\g<0>", _LINK_TARGET.sub("", latex))
        with suppress(Exception):  # It fails in many ways on a macro that lacks its arguments.
            return one_line(_converter().latex_to_text(escaped))
    return one_line(re.sub("[{}]", "", latex))


@cache
def _converter() -> Any:
    """By default it would drop blanks and the words in some macros, and write today's date."""
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    macros = get_default_latex_context_db()
    texts = {"today": "", "textless": "<", "textgreater": ">"}
    own = [MacroTextSpec(name, text) for name, text in texts.items()]
    macros.add_context_category("own", macros=own, prepend=True)
    macros.set_unknown_macro_spec(MacroTextSpec("", discard=False))
    return LatexNodes2Text(macros, strict_latex_spaces=True)
