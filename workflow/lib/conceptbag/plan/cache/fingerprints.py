"""What a job's result depends on besides its settings: its source, and libraries' versions."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from conceptbag.plan.cache.source_digests import read_source

_PACKAGE = Path(__file__).parents[2]
# These change no result.
_PLUMBING = re.compile(r"errors|arrays\.(compiling|kernels)|io(?!\.spreadsheets)")
# The libraries that can, each by the name that it is imported as.
LIBRARIES = {
    "Bio": "biopython",
    "sklearn": "scikit-learn",
    "python_calamine": "python-calamine",
    "rispy": "rispy",
    "Stemmer": "pystemmer",
    "docx": "python-docx",
    "dateutil": "python-dateutil",
    "sentence_transformers": "sentence-transformers",
    **{
        name: name
        for name in (
            "bibtexparser",
            "jinja2",
            "langcodes",
            "lxml",
            "matplotlib",
            "nltk",
            "numba",
            "numpy",
            "onnxruntime",
            "openpyxl",
            "pandas",
            "py3langid",
            "pyarrow",
            "pylatexenc",
            "pypdf",
            "rdflib",
            "regex",
            "scipy",
            "tokenizers",
            "torch",
            "transformers",
        )
    },
}
# Other jobs import these too, but read the embeddings from a file.
_ENCODER_LIBRARIES = {"onnxruntime", "sentence_transformers", "tokenizers", "torch", "transformers"}


@cache
def _file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package != _PACKAGE.name or not parts or _PLUMBING.match(".".join(parts)):
        return None
    path = _PACKAGE.joinpath(*parts)
    return next((f for f in (path.with_suffix(".py"), path / "__init__.py") if f.is_file()), None)


def source_files(script: Path, modules: Iterable[str] = ()) -> set[Path]:
    """A script, some modules that it loads by name, and all of the library that they import."""
    found: set[Path] = set()
    waiting = [script, *filter(None, map(_file_of, modules))]
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imported_files(file)
    return found


@cache
def _imported_files(file: Path) -> list[Path]:
    return list(filter(None, map(_file_of, read_source(file).imports)))


@cache
def fingerprint(script: Path, modules: tuple[str, ...] = ()) -> tuple[str, dict[str, str | None]]:
    """A hash of the code, and the versions of the libraries that it uses."""
    sources = sorted(map(read_source, source_files(script, modules)))
    imported = {module.partition(".")[0] for source in sources for module in source.imports}
    if script.stem not in ("encode_corpus", "find_word_vectors"):
        imported -= _ENCODER_LIBRARIES
    digests = bytes.fromhex("".join(source.digest for source in sources))
    versions = {LIBRARIES[name]: _version(name) for name in imported & LIBRARIES.keys()}
    return hashlib.sha256(digests).hexdigest()[:16], versions


@cache
def _version(module: str) -> str | None:
    try:
        return metadata.version(LIBRARIES[module])
    except metadata.PackageNotFoundError:
        return None
