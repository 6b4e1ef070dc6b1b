"""Names for a new config's corpus and study, under which no other config's results are lost."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from conceptbag.corpora.raw.sources import find_files
from conceptbag.errors import InputError
from conceptbag.io import layout
from conceptbag.settings.corpus import CorpusSettings

_LARGEST_CONFIG_BYTES = 1_000_000


def free_names(corpus: str, study: str, config: Path, source: Path) -> tuple[str, str]:
    """The wanted names, or the same with a number. A config written again keeps its own."""
    folders = {config.resolve().parent, Path.cwd()}
    files = {file for folder in folders for file in folder.glob("*.y*ml")} - {config.resolve()}
    others = list(map(_entries, files))
    corpora = {name for entries in others for name in entries["corpora"]}
    studies = {name for entries in others for name in entries["studies"]}
    own = _entries(config)
    for name, settings in own["studies"].items():
        with suppress(LookupError, TypeError, ValueError, OSError, InputError):
            paths = CorpusSettings.model_validate(own["corpora"][settings["corpus"]]).path
            earlier = find_files(paths, [config.parent], "path")[0]
            if name.startswith(study) and name not in studies and earlier.samefile(source):
                return _first_free(corpus, corpora), name
    studies |= {path.name for f in folders for path in (f / layout.RESULTS).glob(f"{study}*")}
    return _first_free(corpus, corpora), _first_free(study, studies)


def _entries(config: Path) -> dict[str, dict[str, Any]]:
    """A config's corpora and studies; none if the file is something else."""
    with suppress(OSError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        if config.stat().st_size <= _LARGEST_CONFIG_BYTES:
            raw = yaml.safe_load(config.read_bytes())
            return {key: {str(k): v for k, v in raw[key].items()} for key in ("corpora", "studies")}
    return {"corpora": {}, "studies": {}}


def _first_free(wanted: str, taken: Collection[str]) -> str:
    names: Iterator[str] = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)
