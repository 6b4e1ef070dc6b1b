"""The format of a file or a folder, where its name does not tell. Kept light, for the CLI."""

import re
from pathlib import Path

from conceptbag.corpora.files import folder_files, open_bytes, suffix
from conceptbag.settings.corpus import Format

_START_BYTES = 1 << 16
_FORMAT_BY_START: dict[bytes, Format] = {
    b"PMID-": "medline", b".I 1\n": "ohsumed", b".I 1\r": "ohsumed",
}  # fmt: skip
_ANNIF_HEADER = re.compile(rb'(?=.*\btext\b)(.*[,;|\t] *)?"?subject[_ ]uris"? *([,;|\t].*)?', re.I)
_ANNIF_LINE = re.compile(rb'[^\t]*\t[" ]*(<[^<>\s]+:[^<>\s]+>[\s,;|"]*)+')
_ANNIF_SUBJECTS = re.compile(rb'"subjects"\s*:\s*\[\s*\{[^{}]*"(uri|label)"\s*:')


def format_by_content(path: Path) -> Format | None:
    """PubMed saves its own format as .txt, Annif's look like tables, and folders hold anything."""
    if path.is_dir():
        return _folder_format(path)
    if not path.is_file():  # A pipe can be read only once.
        return "table"
    start = _start(path)
    return _FORMAT_BY_START.get(start[:5]) or ("annif" if _is_annif_file(start) else None)


def _start(path: Path, size: int = _START_BYTES) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(size).lstrip(b"\xef\xbb\xbf \t\r\n")


def _folder_format(folder: Path) -> Format:
    endings = {suffix(file) for file in folder_files(folder) if not file.name.startswith(".")}
    if ".sgm" in endings:
        return "reuters"
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    if any(entry.is_dir() for entry in entries):
        return "folders"
    if endings and endings <= {".xml", ".nbib"}:
        return "medline"
    if ".txt" in endings and endings & {".tsv", ".key"}:
        return "annif"
    if endings == {".json"} and _is_annif_json(_start(entries[0], -1)):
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
    return b'"text"' in start and bool(_ANNIF_SUBJECTS.search(start))
