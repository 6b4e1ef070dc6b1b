"""What kind of file this is, by its first bytes. Kept light, for the CLI."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

START_BYTES = 1 << 16
NLM_FILE = re.compile(r"(pubmed|medline)\d\dn\d+\.xml(\.gz)?")  # of its baseline or updates
FILES_LOOKED_AT = 50  # of a folder's


class Kind(StrEnum):
    """Each is spelt as a message calls it."""

    RIS = "RIS"
    BIBTEX = "BibTeX"
    WOS = "Web of Science's tagged text"
    WOS_TABS = "Web of Science's tab-separated text"
    RASA = "Rasa's training data"
    PAIRS = "JSON with lists of [text, label]"
    FASTTEXT = "fastText's labelled lines"
    JSON = "JSON"
    YAML = "YAML"
    TABLE = "a table"
    MEDLINE = "PubMed's tagged text"
    OHSUMED = "OHSUMED's tagged text"
    MARKUP = "XML or a web page"
    ENDNOTE = "EndNote's tagged text"
    REFWORKS = "RefWorks' tagged text"
    SCOPUS = "Scopus's plain text"
    ABSTRACTS = "PubMed's abstracts for reading"
    TAGGED = "records with a tag on each line"
    RASA_MARKDOWN = "Rasa's older Markdown"
    ARFF = "Weka's ARFF"
    PDF = "a PDF file"
    RTF = "an RTF file"
    ZIP = "a zip archive, or an Office file such as .xlsx or .docx"
    OLD_OFFICE = "an older Office file, such as .xls or .doc"
    PARQUET = "a parquet file"
    COMPRESSED = "a compressed file"
    DATABASE = "an SQLite or Arrow file"
    IMAGE = "an image"


REFERENCES = (Kind.RIS, Kind.BIBTEX, Kind.WOS, Kind.WOS_TABS)
BINARY_SIGNS = {
    Kind.PDF: rb"(\xef\xbb\xbf)?\s*%PDF-\d",
    Kind.RTF: rb"\{\\rtf",
    Kind.ZIP: rb"PK\x03\x04",
    Kind.OLD_OFFICE: rb"\xd0\xcf\x11\xe0",
    Kind.PARQUET: rb"PAR1\x15",
    Kind.COMPRESSED: rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a",
    Kind.DATABASE: rb"SQLite format 3\0|ARROW1\0",
    Kind.IMAGE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*",
}
# Publishers put a few lines about themselves first. An open quote would begin a table's cell.
_ABOVE = r'(([^\n"]++|"[^\n"]*+")*+\n++){0,20}?'
_RIS_LINE = r"[A-Z][A-Z0-9]\s\s?[-–] .*\n+"
_COMMENTS = r"(\s*+[%#].*\n)*+\s*+"
# A study tunes within its training part, so it has no use for a third one.
SPLIT_WORDS = dict.fromkeys(
    ("train", "training", "dev", "eval", "val", "valid", "validation"), "train"
)
SPLIT_WORDS |= dict.fromkeys(("test", "testing"), "test")
_SPLIT = rf"(?i:(\w{{1,20}}[-_])?({'|'.join(SPLIT_WORDS)})([-_]\w{{1,20}})?)"
_TEXT_SIGNS = {
    Kind.MEDLINE: r"PMID-|PMC - PMC\d",
    Kind.OHSUMED: r"\.I 1\n",
    Kind.PAIRS: rf'\{{(?=\s*"[^"]*"\s*:)(?s:.*?)"{_SPLIT}"\s*:\s*\[\s*\[',
    Kind.JSON: r'(\[\s*)?\{\s*("|$)|\[\s*($|\[\s*")',
    Kind.RIS: rf"TY  - |{_ABOVE}(?={_RIS_LINE * 2})(.*\n)*?TY\s\s?[-–] ",
    Kind.WOS: rf"{_ABOVE}(FN .*\n+VR \d|PT [A-Z]\n+[A-Z][A-Z0-9] )",
    Kind.WOS_TABS: r'(?=.*\t"?TI\b)(?!.*[a-z])"?PT"?(\t"?[A-Z][A-Z0-9]\w?"?){2}',
    Kind.BIBTEX: rf"{_COMMENTS}{_ABOVE}\s*+@\w+ ?[{{(]([^,\n]*+,|(?<=(?i:string).))\s*+[\w-]+\s*=",
    Kind.RASA: r"((#|---|[a-z_]+:|- | ).*\n|\n)*?nlu: *(#.*)?\n",
    Kind.MARKUP: r"(?i:<\?xml|<!doctype|<html)",
    Kind.ENDNOTE: r"%[0A-Z] .*\n+%[0-9A-Z] ",
    Kind.REFWORKS: r"RT [A-Z][\w ,]+\n(SR|ID|A1|T1) ",
    Kind.SCOPUS: r"Scopus\n+EXPORT DATE",
    Kind.ABSTRACTS: r"1[.:] (.*\n)+?PMID: \d+",
    Kind.RASA_MARKDOWN: r"## ?intent:",
    Kind.ARFF: rf"{_COMMENTS}(?i:@relation\b)",
}
_FASTTEXT_LINE = re.compile(r'^"?__label__[^\s,]+,?(\s|$)|\s__label__[^\s,]+\s*$')
_HEADER = re.compile(r'[\w" ]+([\t,;|][\w" ]+)+')
_BARE_NAMES = re.compile(r'[\w"]+([,;|])[\w",;|]+')
_USUAL_COLUMN = re.compile(r'(^|[\t,;|])"?(id|text|title|body|labels?)"?($|[\t,;|])', re.IGNORECASE)
_TAG = re.compile(r"\s*([A-Z][A-Z0-9]{1,3}(?= )|[A-Za-z][\w -]{0,24}(?=:\s))")
_TITLE_TAG = re.compile(r"t[i1]|ab|(title|abstract)\b.*", re.IGNORECASE)


def start_text(start: bytes, encoding: str | None = None) -> str:
    text = start.decode(encoding or "utf-8", "replace")
    return re.sub("\r\n?", "\n", text).lstrip("\ufeff \t\n")


def kind_of(start: bytes, encoding: str | None = None) -> Kind | None:
    """None for plain text, and for a table that does not show itself."""
    for kind, sign in BINARY_SIGNS.items():
        if re.match(sign, start):
            return kind
    text = start_text(start, encoding)
    for kind, pattern in _TEXT_SIGNS.items():
        if re.match(pattern, text):
            return kind
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    if _is_fasttext(lines):
        return Kind.FASTTEXT
    return Kind.TABLE if _is_table(lines) else Kind.TAGGED if _is_tagged(lines) else None


def commonest_kind(kinds: Sequence[Kind | None]) -> Kind | None:
    """That of most files. One text among many may look like anything."""
    return next((kind for kind, count in Counter(kinds).items() if 2 * count > len(kinds)), None)


def _has_header(lines: list[str]) -> bool:
    return bool(lines and _HEADER.fullmatch(lines[0])) and ", " not in lines[0]


def _is_fasttext(lines: list[str]) -> bool:
    has_label = [bool(_FASTTEXT_LINE.search(line)) for line in lines]
    if not any(has_label) or lines[0].startswith(("{", "[")):
        return False
    return has_label[0] or (not _has_header(lines) and sum(has_label) > 1)


def _is_table(lines: list[str]) -> bool:
    """Its header has a usual name, or all lines but the last, which may be cut, divide alike."""
    if _has_header(lines) and _USUAL_COLUMN.search(lines[0]):
        return True
    if len(lines) < 3:
        return False
    if names := _BARE_NAMES.fullmatch(lines[0]):
        return all(names[1] in line for line in lines[:-1])
    return (
        len({line.strip(" ").count("\t") for line in lines[:-1]}) == 1 and "\t" in lines[0].strip()
    )


def _is_tagged(lines: list[str]) -> bool:
    """Several tags recur at the lines' starts, and one is a title's or an abstract's."""
    tags = Counter(match[1] for match in map(_TAG.match, lines) if match)
    usual = {tag: count for tag, count in tags.items() if count > 1}
    is_common = len(usual) > 1 and 4 * sum(usual.values()) > len(lines)
    return is_common and any(map(_TITLE_TAG.fullmatch, usual))
