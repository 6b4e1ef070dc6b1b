"""The parts of a study's labelled corpora: one for each file, or for each piece of a large file.

A part's name follows from its file's path and size alone. So no other file has a say in it, and
the parts are known without reading any.
"""

import hashlib
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from conceptbag.corpora.raw.corpus_files import CorpusFile, separate_files
from conceptbag.errors import ConfigError, LimitError
from conceptbag.io import layout
from conceptbag.io.layout import Wildcards, fill
from conceptbag.limits import MAX_PARTS
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import exit_on_error
from conceptbag.plan.stages.files import InputFunction

FILE_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.\-]*-[0-9a-f]{12}"
PIECE_PATTERN = r"(-\d+-of-\d+)?"

_PIECE_BYTES = 50_000_000
_PIECE_BYTES_OF_PUBMED = 250_000_000  # most of it is markup, and a baseline file is one job
_NAME_CHARACTERS = 80
_OWN_NAME = re.compile(rf"{FILE_PATTERN}{PIECE_PATTERN}\.parquet")
# The path of a piece's part, with a named group for each wildcard.
_PIECE_PATH = re.compile(
    fill(layout.PART, piece=r"-\d+-of-\d+").replace("{", "(?P<").replace("}", ">[^/]+)")
)


@cache
def files_to_label(plan: Plan, corpus: str) -> dict[str, CorpusFile]:
    """By the names that their parts begin with."""
    files = separate_files(plan.config.corpora[corpus], plan.sources[corpus].paths)
    return {_name_of(file): file for file in files}


def _name_of(file: CorpusFile) -> str:
    """The hash tells apart files of one name. A parquet reader would skip a leading . or _."""
    name = re.sub(r"[^A-Za-z0-9_.\-]+", "_", file.path.name).lstrip("_.-")[:_NAME_CHARACTERS]
    path = file.path / "*" if file.matched else file.path  # which is not the folder as a whole
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()
    return f"{name or 'file'}-{digest[:12]}"


def file_of(plan: Plan, wildcards: Wildcards) -> CorpusFile:
    """The file that a job cuts or labels."""
    if wildcards.file not in (files := files_to_label(plan, wildcards.corpus)):
        raise ConfigError(f"The corpus {wildcards.corpus} has no file for {wildcards.file}.")
    return files[wildcards.file]


def piece_of(wildcards: Wildcards) -> tuple[int, ...]:
    """Its number from 1, and the number of pieces. Empty if the job labels a whole file."""
    return tuple(map(int, re.findall(r"\d+", wildcards.piece)))


def _piece_count(plan: Plan, corpus: str, file: CorpusFile) -> int:
    settings = plan.config.corpora[corpus]
    if settings.query or settings.archive:  # a download's size is not known before the run
        return 1
    most = _PIECE_BYTES_OF_PUBMED if settings.format == "medline" else _PIECE_BYTES
    return max(1, math.ceil(file.size() / most))


@cache
def part_paths(plan: Plan, study: str, corpus: str) -> list[str]:
    pattern, paths = fill(layout.PART, study=study, corpus=corpus), []
    for name, file in files_to_label(plan, corpus).items():
        count = _piece_count(plan, corpus, file)
        # With zeros before the numbers, so that a folder is read in the order of the rows.
        pieces = [f"-{number:0{len(str(count))}}-of-{count}" for number in range(1, count + 1)]
        paths += [fill(pattern, file=name, piece=own * (count > 1)) for own in pieces]
    if len(paths) > MAX_PARTS:
        raise LimitError(
            f"corpora.{corpus} would be labelled in {len(paths):,} jobs, and the limit is "
            f"{MAX_PARTS:,}. Join its files, or if each is one text, set corpora.{corpus}.format "
            "to folders."
        )
    return paths


def cut_files(parts: list[str]) -> list[str]:
    """Those that some of the parts are made from."""
    pieces = filter(None, map(_PIECE_PATH.fullmatch, parts))
    return list(dict.fromkeys(fill(layout.CUT_FILE, **own.groupdict()) for own in pieces))


@dataclass(frozen=True)
class Labelled:
    """What the rules that label take as inputs."""

    plan: Plan
    prefix: str = ""  # that a host workflow puts before every result

    @property
    def folders(self) -> dict[str, tuple[str, str]]:
        """Each labelled folder's study and corpus."""
        pairs = ((name, own) for name, study in self.plan.studies.items() for own in study.predict)
        return {fill(layout.LABELLED, study=name, corpus=own): (name, own) for name, own in pairs}

    def targets(self, *folders: str) -> InputFunction:
        """Only the main process needs them, so they are not listed as the Snakefile is read."""

        @exit_on_error()
        def paths(wildcards: Wildcards) -> list[str]:
            found = []
            for study, corpus in map(self.folders.__getitem__, folders):
                found += part_paths(self.plan, study, corpus)
                # Asked for only when it has work to do, so that a new file costs just one job.
                if self.stale(study, corpus):
                    found.append(fill(layout.REMOVED_PARTS, study=study, corpus=corpus))
            return found

        return InputFunction("The parts of the labelled corpora.", paths)

    def cut_file(self) -> InputFunction:
        def path(wildcards: Wildcards) -> dict[str, list[str]]:
            return {"cut": [fill(layout.CUT_FILE, **wildcards)] * bool(wildcards.piece)}

        return InputFunction(f"{layout.CUT_FILE}, if the file is large.", path)

    def mark_of_stale(self, markers: Callable[[list[str]], list[Any]]) -> InputFunction:
        """Makes its job run, and gives a dry run the reason. `markers` is that of `Recipes`."""

        def marks(wildcards: Wildcards) -> list[Any]:
            names = (Path(path).name for path in self.stale(**wildcards))
            return markers([f"{name} is left from an earlier run" for name in names])

        return InputFunction("A mark for each stale part.", marks)

    def stale(self, study: str, corpus: str) -> list[str]:
        """What was made of files that have since gone, or changed their number of pieces."""
        parts = part_paths(self.plan, study, corpus)
        wanted = {Path(self.prefix + path) for path in (*parts, *cut_files(parts))}
        patterns = (fill(own, study=study, corpus=corpus) for own in (layout.PART, layout.CUT_FILE))
        found = {path for own in patterns for path in Path(self.prefix + own).parent.glob("*")}
        return sorted(str(path) for path in found - wanted if _OWN_NAME.fullmatch(path.name))
