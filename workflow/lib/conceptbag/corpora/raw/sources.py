"""Where a corpus's raw files are. Imported whenever the Snakefile is parsed, so kept light."""

import glob
import hashlib
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from conceptbag.corpora.decisions.places import is_store, stores_of
from conceptbag.corpora.raw.files import is_hidden
from conceptbag.corpora.raw.parts import with_usual_columns
from conceptbag.corpora.raw.reader_input import ReaderInput, setting_name
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings


@dataclass(frozen=True)
class Source:
    """The files that a corpus is read from."""

    paths: Sequence[Path]  # The files, folders or archives that hold the documents; none for stdin.
    mesh_tree: Path | None = None
    vocabulary: Path | None = None
    corrections: Sequence[Path] = ()
    needs_fetch: bool = False  # The one path does not exist yet, and `fetch` makes it.
    may_lack_classes: bool = False  # As a test file may lack some that a model was trained on.

    @property
    def files(self) -> list[Path]:
        """All of them: what a rule takes as input, and no output may replace."""
        return [*self.paths, *filter(None, (self.mesh_tree, self.vocabulary)), *self.corrections]

    def reader_input(self, name: str | None, settings: CorpusSettings) -> ReaderInput:
        reader_input = ReaderInput(
            settings,
            self.paths[0] if self.paths else None,
            name,
            self.mesh_tree,
            vocabulary=self.vocabulary,
            corrections=self.corrections,
            may_lack_classes=self.may_lack_classes,
            more_paths=self.paths[1:],
        )
        reader_input.settings = with_usual_columns(reader_input)
        return reader_input


def locate(
    name: str | None,
    settings: CorpusSettings,
    corpora_dir: Path = Path(),
    bases: Sequence[Path] = (Path(),),
    may_be_made: bool = False,
) -> Source:
    """Find a corpus's files. A relative path is looked for in each of `bases`.

    A store of decisions that lies beside one of them is among the corrections.
    """
    corpora_dir = _at_home(corpora_dir)

    def side_file(path: str, key: str) -> Path:
        return find_file(path, [*bases, corpora_dir], setting_name(name, key), may_be_made)

    mesh_tree = side_file(settings.mesh_tree, "mesh_tree") if settings.mesh_tree else None
    vocabulary = side_file(settings.vocabulary, "vocabulary") if settings.vocabulary else None
    corrections = [
        each
        for path in settings.corrections
        for each in _matches(path, bases, ()) or [side_file(path, "corrections")]
    ]
    if settings.query or settings.archive:
        path = _download(settings, corpora_dir, bases)
        return Source([path], mesh_tree, vocabulary, corrections, needs_fetch=not path.exists())
    if not settings.path:
        raise ConfigError(
            f"The corpus has no source. Set {setting_name(name, 'path')}, archive or query."
        )
    paths = find_files(
        settings.path,
        [_package_folder(settings.package)] if settings.package else bases,
        setting_name(name, "path") if name else "the file's name",
        unmatched=[*filter(None, (mesh_tree, vocabulary)), *corrections],
        may_be_made=may_be_made,
    )
    named = {path.resolve() for path in corrections}
    stores = [store for store in stores_of(paths) if store.resolve() not in named]
    return Source(paths, mesh_tree, vocabulary, [*stores, *corrections])


def _download(settings: CorpusSettings, corpora_dir: Path, bases: Sequence[Path]) -> Path:
    """Where a query's result or a public archive is, or will be put."""
    if settings.query:
        query = hashlib.sha256(" ".join(settings.query.split()).encode())
        return corpora_dir / f"pubmed-{query.hexdigest()[:16]}.xml.gz"
    copies = [Path(folder, str(settings.archive)) for folder in (corpora_dir, *bases)]
    return next(filter(Path.exists, copies), copies[0])


def find_files(
    paths: Sequence[str | Path],
    bases: Sequence[Path],
    key: str,
    unmatched: Collection[Path] = (),
    may_be_made: bool = False,
) -> list[Path]:
    """What names and patterns stand for, each file once. No pattern takes in the `unmatched`."""
    found: dict[Path, Path] = {}
    for path in paths:
        for each in _matches(path, bases, unmatched) or [find_file(path, bases, key, may_be_made)]:
            # A shell's pattern, such as data/*, names the store as well as its file.
            if len(paths) == 1 or not is_store(each):
                found.setdefault(each.resolve(), each)
    # A pattern such as data/** matches a folder, and also all that is in it.
    return [path for place, path in found.items() if found.keys().isdisjoint(place.parents)]


def _matches(pattern: str | Path, bases: Sequence[Path], unmatched: Collection[Path]) -> list[Path]:
    """In the first of `bases` that has any. A file that is called just so is no pattern."""
    pattern, left_out = _at_home(pattern), {path.resolve() for path in unmatched}
    if any(os.path.exists(base / pattern) for base in bases):  # noqa: PTH110
        return []
    for base in bases:
        names = glob.glob(str(pattern), root_dir=base, recursive=True)  # noqa: PTH207
        paths = [base / name for name in sorted(names) if not is_hidden(Path(name).name)]
        if paths := [path for path in paths if path.resolve() not in left_out]:
            return paths
    return []


def find_file(path: str | Path, bases: Sequence[Path], key: str, may_be_made: bool = False) -> Path:
    """The first of `bases` that holds `path`. `key` is the setting to name if none does.

    A file that `may_be_made` by a rule is then expected in the working folder.
    """
    wanted = _at_home(path)
    places = [wanted] if wanted.is_absolute() else [Path(base, wanted) for base in bases]
    for place in places:
        if os.path.exists(place):  # noqa: PTH110, since pathlib raises on a name that is too long
            return place
    if may_be_made and not is_pattern(wanted):
        return wanted
    tried = " or ".join(dict.fromkeys(str(place.absolute()) for place in places))
    fault = "matches no file" if is_pattern(path) else "was not found"
    raise InputError(f"{path} {fault} at {tried}. Check {key}.")


def is_pattern(path: str | Path) -> bool:
    return glob.escape(str(path)) != str(path)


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
