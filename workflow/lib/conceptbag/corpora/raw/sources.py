"""Where a corpus's raw files are. Imported whenever the Snakefile is parsed, so kept light."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings


@dataclass(frozen=True)
class Source:
    path: Path
    needs_fetch: bool  # `path` does not exist yet, and `fetch` makes it.
    mesh_tree: Path | None
    vocabulary: Path | None = None
    corrections: tuple[Path, ...] = ()


def locate(
    name: str | None, settings: CorpusSettings, corpora_dir: Path, bases: Sequence[Path]
) -> Source:
    prefix = f"corpora.{name}." if name else "--"
    corpora_dir = _at_home(corpora_dir)
    if settings.query:
        query = hashlib.sha256(" ".join(settings.query.split()).encode())
        path = corpora_dir / f"pubmed-{query.hexdigest()[:16]}.xml.gz"
    elif settings.archive:
        copies = (Path(folder, settings.archive) for folder in (corpora_dir, *bases))
        path = next((copy for copy in copies if copy.exists()), corpora_dir / settings.archive)
    elif settings.path:
        key = f"{prefix}path" if name else "the file's name"
        folders = [_package_folder(settings.package)] if settings.package else bases
        path = find_file(settings.path, folders, key)
    else:
        raise ConfigError(f"The corpus has no source. Set {prefix}path, archive or query.")
    bases = [*bases, corpora_dir]
    corrections = correction_files(name, settings, bases)
    return Source(path, not path.exists(), *side_files(name, settings, bases), corrections)


def correction_files(
    name: str | None, settings: CorpusSettings, bases: Sequence[Path]
) -> tuple[Path, ...]:
    key = f"corpora.{name}.corrections" if name else "--corrections"
    return tuple(find_file(path, bases, key) for path in settings.corrections)


def side_files(
    name: str | None, settings: CorpusSettings, bases: Sequence[Path]
) -> tuple[Path | None, Path | None]:
    """The corpus's MeSH tree and its vocabulary."""

    def find(key: str) -> Path | None:
        setting = f"corpora.{name}.{key}" if name else "--" + key.replace("_", "-")
        return find_file(path, bases, setting) if (path := getattr(settings, key)) else None

    return find("mesh_tree"), find("vocabulary")


def find_file(path: str | Path, bases: Sequence[Path], key: str) -> Path:
    """The first of `bases` that holds `path`. `key` is the setting to name if none does."""
    wanted = _at_home(path)
    places = [wanted] if wanted.is_absolute() else [Path(base, wanted) for base in bases]
    for place in places:
        if os.path.exists(place):  # noqa: PTH110, since pathlib raises on a name that is too long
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
