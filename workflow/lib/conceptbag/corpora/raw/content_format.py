"""The format of a file or a folder, where its name does not tell. Kept light, for the CLI."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from conceptbag.corpora.raw.files import (
    holds_files,
    input_kind,
    is_about_the_files,
    members,
    open_bytes,
    reporting_damage,
    side_input,
    suffix,
)
from conceptbag.corpora.raw.parts import is_table_file
from conceptbag.corpora.raw.recognition import (
    FILES_LOOKED_AT,
    NLM_FILE,
    REFERENCES,
    START_BYTES,
    Kind,
    commonest_kind,
    kind_of,
    start_text,
)
from conceptbag.limits import MAX_LINE_CHARACTERS
from conceptbag.settings.corpus import Format

_FORMAT_OF_KIND: dict[Kind | None, Format] = {
    Kind.MEDLINE: "medline",
    Kind.OHSUMED: "ohsumed",
    Kind.FASTTEXT: "fasttext",
    **dict.fromkeys(REFERENCES, "table"),
}
_ANNIF_HEADER = re.compile(r'(?=.*\btext\b)(.*[,;|\t] *)?"?subject[_ ]uris"? *([,;|\t].*)?', re.I)
_ANNIF_LINE = re.compile(r'[^\t]*\t[" ]*(<[^<>\s]+:[^<>\s]+>[\s,;|"]*)+')
_ANNIF_SUBJECTS = re.compile(r'"subjects"\s*:\s*\[\s*\{[^{}]*"(uri|label)"\s*:')


def format_by_content(path: Path) -> Format | None:
    """PubMed saves its own format as .txt, Annif's look like tables, and folders hold anything."""
    if holds_files(path):
        with reporting_damage(path):
            return _folder_format(path)
    if not path.is_file():  # A pipe can be read only once.
        return "table"
    with open_bytes(path) as stream:
        start = stream.read(START_BYTES)
    found = _FORMAT_OF_KIND.get(input_kind(side_input(path)))
    return found or ("annif" if _is_annif_file(start_text(start)) else None)


def are_mixed_references(paths: Sequence[Path]) -> bool:
    """Whether PubMed's tagged text comes first, and then another database's export."""
    kinds = (input_kind(side_input(path)) for path in paths if path.is_file())
    return next(kinds, None) == Kind.MEDLINE and any(kind in REFERENCES for kind in kinds)


def _folder_format(folder: Path) -> Format:
    """Of the files with one ending, the first few speak for all."""
    names: list[PurePosixPath] = []
    seen: dict[str, list[Kind | None]] = {}
    first_json = b""
    for name, stream in members(side_input(folder)):
        if not is_about_the_files(name.name):
            names.append(name)
            if len(own := seen.setdefault(suffix(name), [])) < FILES_LOOKED_AT:
                own.append(kind_of(start := stream.read(START_BYTES)))
                if suffix(name) == ".json" and not first_json:
                    first_json = start + stream.read(MAX_LINE_CHARACTERS)
    endings = Counter(map(suffix, names))
    kinds = {ending: commonest_kind(own) for ending, own in seen.items()}
    if any(NLM_FILE.fullmatch(name.name) for name in names):
        return "medline"
    if ".sgm" in endings:
        return "reuters"
    if len({name.parent for name in names}) == 1:
        if all(own in (".xml", ".nbib") or kinds[own] == Kind.MEDLINE for own in endings):
            return "medline"
        if ".txt" in endings and endings.keys() & {".tsv", ".key"}:
            return "annif"
        if endings.keys() == {".json"} and _is_annif_json(start_text(first_json)):
            return "annif"
    if any(Kind.RASA in own for own in seen.values()):  # among a project's other files
        return "table"
    if not set(REFERENCES).isdisjoint(kinds.values()):  # Zotero puts the attachments in files/.
        endings = Counter(suffix(name) for name in names if "files" not in name.parts[:2])
        endings = Counter(own for own in endings.elements() if kinds[own] != Kind.MEDLINE)
    tables = sum(count for own, count in endings.items() if is_table_file(own, kinds[own]))
    return "table" if 2 * tables >= endings.total() > 0 else "folders"


def _is_annif_file(start: str) -> bool:
    if start.startswith("{"):
        return _is_annif_json(start)
    lines = start.split("\n")[:100]
    if any(_ANNIF_HEADER.fullmatch(line) for line in lines[:10] if len(line) < 1000):
        return True
    filled = [line for line in lines if line.partition("\t")[2].strip()]
    return 2 * sum(bool(_ANNIF_LINE.fullmatch(line)) for line in filled) > len(filled)


def _is_annif_json(start: str) -> bool:
    return ('"text"' in start or '"metadata"' in start) and bool(_ANNIF_SUBJECTS.search(start))
