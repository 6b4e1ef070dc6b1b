"""The format of a file or a folder, where its name does not tell. Kept light, for the CLI."""

import re
from pathlib import Path

from conceptbag.corpora.raw.files import folder_files, open_bytes, suffix
from conceptbag.limits import MAX_LINE_CHARACTERS
from conceptbag.settings.corpus import Format

_START_BYTES = 1 << 16
_OHSUMED = re.compile(rb"\.I 1[\r\n]")
_MEDLINE = re.compile(rb"PMID-|PMC - PMC\d")
_NLM_FILE = re.compile(r"(pubmed|medline)\d\dn\d+\.xml(\.gz)?")
_RIS_START = re.compile(rb'([^\r\n"]*+[\r\n]++){0,20}?TY  ?- +[A-Za-z]+ *[\r\n]+[A-Z][A-Z0-9]  ?- ')
_FASTTEXT_LINE = re.compile(rb'^"?__label__[^\s,]+,?(\s|$)|\s__label__[^\s,]+\s*$')
_ANNIF_HEADER = re.compile(rb'(?=.*\btext\b)(.*[,;|\t] *)?"?subject[_ ]uris"? *([,;|\t].*)?', re.I)
_ANNIF_LINE = re.compile(rb'[^\t]*\t[" ]*(<[^<>\s]+:[^<>\s]+>[\s,;|"]*)+')
_ANNIF_SUBJECTS = re.compile(rb'"subjects"\s*:\s*\[\s*\{[^{}]*"(uri|label)"\s*:')


def format_by_content(path: Path) -> Format | None:
    """PubMed saves its own format as .txt, Annif's look like tables, and folders hold anything."""
    if path.is_dir():
        return _folder_format(path)
    if not path.is_file():  # A pipe can be read only once.
        return "table"
    start = file_start(path)
    if _MEDLINE.match(start):
        return "medline"
    if _OHSUMED.match(start):
        return "ohsumed"
    if is_ris(start):
        return "table"
    if is_fasttext(start):
        return "fasttext"
    return "annif" if _is_annif_file(start) else None


def file_start(path: Path, encoding: str | None = None, size: int = _START_BYTES) -> bytes:
    """In UTF-8, if the file's own encoding is given."""
    with open_bytes(path) as stream:
        start = stream.read(size)
    start = start.decode(encoding, "replace").encode() if encoding else start
    return start.lstrip(b"\xef\xbb\xbf \t\r\n")


def is_ris(start: bytes) -> bool:
    """Publishers put a few lines about themselves above the first record."""
    return bool(_RIS_START.match(start))


def is_fasttext(start: bytes) -> bool:
    """A first line with tabs and no label is the header of a table."""
    lines = [line for line in start.splitlines()[:100] if line.strip()]
    has_label = [bool(_FASTTEXT_LINE.search(line)) for line in lines]
    if not any(has_label) or start.startswith((b"{", b"[")):
        return False
    has_header = re.fullmatch(rb'[\w" ]+([\t,;|][\w" ]+)+', lines[0]) and b", " not in lines[0]
    return has_label[0] or (not has_header and sum(has_label) > 1)


def _folder_format(folder: Path) -> Format:
    files = [file for file in folder_files(folder) if not file.name.startswith(".")]
    if any(_NLM_FILE.fullmatch(file.name) for file in files):
        return "medline"
    endings = set(map(suffix, files))
    if ".sgm" in endings:
        return "reuters"
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    if any(entry.is_dir() for entry in entries):
        return "folders"
    if endings and endings <= {".xml", ".nbib"}:
        return "medline"
    if ".txt" in endings and endings & {".tsv", ".key"}:
        return "annif"
    if endings == {".json"} and _is_annif_json(file_start(entries[0], size=MAX_LINE_CHARACTERS)):
        return "annif"
    return "folders"


def _is_annif_file(start: bytes) -> bool:
    if start.startswith(b"{"):
        return _is_annif_json(start)
    lines = start.splitlines()[:100]
    if any(_ANNIF_HEADER.fullmatch(line) for line in lines[:10] if len(line) < 1000):
        return True
    filled = [line for line in lines if line.partition(b"\t")[2].strip()]
    return 2 * sum(bool(_ANNIF_LINE.fullmatch(line)) for line in filled) > len(filled)


def _is_annif_json(start: bytes) -> bool:
    return (b'"text"' in start or b'"metadata"' in start) and bool(_ANNIF_SUBJECTS.search(start))
