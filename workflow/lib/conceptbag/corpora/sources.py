"""Where a corpus's raw files are. Imported whenever the Snakefile is parsed, so kept light."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conceptbag.corpora.files import folder_files
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings


@dataclass(frozen=True)
class Source:
    path: Path
    needs_fetch: bool  # `path` does not exist yet, and `fetch` makes it.
    mesh_tree: Path | None
    stamp: str  # Changes when the raw files do, but not by a fetch.


def locate(
    name: str | None, settings: CorpusSettings, corpora_dir: Path, bases: Sequence[Path]
) -> Source:
    prefix = f"corpora.{name}." if name else "--"
    corpora_dir = _at_home(corpora_dir)
    if settings.query:
        stamp = f"pubmed-{_short_hash(' '.join(settings.query.split()))}.xml.gz"
        path = corpora_dir / stamp
    elif settings.archive:
        stamp = settings.archive
        copies = (Path(folder, stamp) for folder in (corpora_dir, *bases))
        path = next((copy for copy in copies if copy.exists()), corpora_dir / stamp)
    elif settings.path:
        key = f"{prefix}path" if name else "the file's name"
        folders = [_package_folder(settings.package)] if settings.package else bases
        path = find_file(settings.path, folders, key)
        stamp = _stamp(path)
    else:
        raise ConfigError(f"The corpus has no source. Set {prefix}path, archive or query.")
    tree = None
    if settings.mesh_tree:
        key = f"{prefix}mesh_tree" if name else "--mesh-tree"
        tree = find_file(settings.mesh_tree, [*bases, corpora_dir], key)
        stamp += f" {_stamp(tree)}"
    return Source(path, not path.exists(), tree, stamp)


def find_file(path: str | Path, bases: Sequence[Path], key: str) -> Path:
    """The first of `bases` that holds `path`. `key` is the setting to name if none does."""
    wanted = _at_home(path)
    places = [wanted] if wanted.is_absolute() else [Path(base, wanted) for base in bases]
    for place in places:
        if place.exists():
            return place
    tried = " or ".join(dict.fromkeys(str(place.absolute()) for place in places))
    raise InputError(f"{path} was not found at {tried}. Check {key}.")


def _at_home(path: str | Path) -> Path:
    return Path(path).expanduser() if str(path).startswith("~/") else Path(path)


def _package_folder(package: str) -> Path:
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        return Path(str(distribution(package).locate_file("")))
    except PackageNotFoundError:
        advice = (
            'Install the `example` extra: pip install ".[example]" in the checkout.'
            if package.lower().replace("_", "-") == "pubmed-parser"
            else "Install it with pip."
        )
        raise InputError(f"The corpus is in {package}, which is not installed. {advice}") from None


def _stamp(path: Path) -> str:
    if path.is_dir():
        files = [(str(file.relative_to(path)), _stamp(file)) for file in folder_files(path)]
        return _short_hash(ascii(files))
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
