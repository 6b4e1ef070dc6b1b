"""Choosing a vocabulary file's reader, and keeping what it read for the rest of the command."""

import re
from functools import lru_cache
from pathlib import Path

from conceptbag.corpora.raw.files import holds_files, open_bytes, suffix
from conceptbag.corpora.vocabularies import mesh_tree, table
from conceptbag.corpora.vocabularies.entry import Entry
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_CLASSES

_RDF_SYNTAXES = {
    ".ttl": "turtle",
    ".n3": "n3",
    ".nt": "nt",
    ".rdf": "xml",
    ".owl": "xml",
    ".xml": "xml",
    ".jsonld": "json-ld",
}
_OTHER_FORMATS = (".json", ".jsonl", ".xlsx", ".xls", ".ods", ".parquet", ".obo")
_FORMATS = (
    "A vocabulary is one file: a text file with a name on each line, SKOS (.ttl, .rdf, .nt, .n3, "
    ".jsonld), a TSV of id and name, a CSV with uri and label_en or the like, MeSH's tree file, or "
    "MeSH's descriptor XML."
)


def read_entries(path: Path, is_mesh: bool = False) -> list[Entry]:
    """A file's classes, deprecated ones too. Callers share the list, so leave it as it is."""
    path = Path(path)
    if path.exists() and (holds_files(path) or not path.is_file()):
        raise InputError(f"{path} is a folder, an archive or a pipe. {_FORMATS}")
    kind = _kind(path)
    if is_mesh and kind != "descriptors":
        kind = "tree"
    status = path.stat()
    return _parsed(path.absolute(), kind, (status.st_size, status.st_ctime_ns))


def forget_entries() -> None:
    """Free the memory of the files that were read."""
    _parsed.cache_clear()


def _kind(path: Path) -> str:
    """MeSH's files go by many names, so they are known by their content."""
    with open_bytes(path) as stream:
        start = stream.read(8192).decode("utf-8-sig", "replace").lstrip()
    lines = [line for line in start.splitlines() if line.strip()]
    if start.startswith("<") and "<DescriptorRecordSet" in start:
        return "descriptors"
    if start.startswith("<") and "<Pubmed" in start:
        return "other"
    if suffix(path) in _RDF_SYNTAXES:
        return _RDF_SYNTAXES[suffix(path)]
    if 2 * sum(bool(mesh_tree.TREE_LINE.fullmatch(line)) for line in lines) > len(lines):
        return "tree"
    if start.startswith(("<?xml", "<rdf:RDF")):
        return "xml"
    if start.startswith(("{", "[")) and re.search(r'"@(context|graph|id)"', start):
        return "json-ld"
    if any(line.startswith(("@prefix ", "PREFIX ")) for line in lines):
        return "turtle"
    return "other" if suffix(path) in _OTHER_FORMATS else "table"


@lru_cache(maxsize=2)  # a vocabulary and a MeSH tree
def _parsed(path: Path, kind: str, version: tuple[int, int]) -> list[Entry]:
    # Imported here, so that a corpus with no such file does not load lxml or rdflib.
    if kind == "descriptors":
        from conceptbag.corpora.vocabularies import mesh_descriptors

        entries = mesh_descriptors.read(path)
    elif kind in _RDF_SYNTAXES.values():
        from conceptbag.corpora.vocabularies import skos

        entries = skos.read(path, kind)
    elif kind == "other":
        raise InputError(f"{path.name} cannot be read as it is. {_FORMATS}")
    else:
        entries = (mesh_tree if kind == "tree" else table).read(path)
    in_use = sum(not entry.is_deprecated for entry in entries)
    if not in_use:
        raise InputError(f"{path.name} has no class with an id and a name. {_FORMATS}")
    if in_use > MAX_CLASSES:
        raise LimitError(
            f"{path.name} has {in_use:,} classes, and the limit is {MAX_CLASSES:,}. Give the "
            "part of it that you index with."
        )
    return entries
