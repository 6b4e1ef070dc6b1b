"""An encoder's files: in a folder, or at one commit on Hugging Face."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from conceptbag.errors import InputError

NEEDS_EXTRA = 'An encoder needs the extra "encoder": pip install ".[encoder]" in the checkout.'
_HUB_SECONDS = 30
_MARKS = ("modules.json", "config.json", "tokenizer.json")  # every encoder has one of these


@dataclass(frozen=True)
class EncoderFiles:
    model: str
    names: list[str]
    revision: str | None = None  # None for a folder
    is_whole: bool = True  # False if the hub did not answer, and these are the files in its cache

    @classmethod
    def find(cls, model: str) -> Self:
        """The files in the folder of that name, or else those of the newest commit on the hub."""
        if Path(model).is_dir():
            return cls(model, _names_in(Path(model)))
        hub = _hub()
        try:
            found = hub.model_info(model, timeout=_HUB_SECONDS)
            names = sorted(file.rfilename for file in found.siblings)
            # Only a download by the branch's name has the cache note its commit, for use offline.
            for name in [name for name in _MARKS if name in names][:1]:
                hub.hf_hub_download(model, name)
            return cls(model, names, found.sha)
        except Exception as error:  # of the hub, or of its HTTP client
            if snapshot := _cached_snapshot(model):
                return cls(model, _names_in(snapshot), snapshot.name, is_whole=False)
            raise InputError(
                f"The encoder {model} is no folder, and could not be fetched from Hugging Face "
                f"({type(error).__name__}). Check the name, or download it and give its folder."
            ) from None

    def path(self, name: str) -> Path:
        """A file's local path. It is downloaded unless the cache has it."""
        if self.revision is None:
            return Path(self.model, name)
        hub = _hub()
        try:
            return Path(hub.hf_hub_download(self.model, name, revision=self.revision))
        except Exception as error:
            raise InputError(
                f"{name} of the encoder {self.model}, at revision {self.revision}, could not be "
                f"fetched from Hugging Face ({type(error).__name__}). Check the connection. If "
                "that revision is gone, train again."
            ) from None

    def settings(self, name: str, kind: type = dict) -> Any:
        """A JSON file's contents, which are empty if there is no such file."""
        if name not in self.names:
            return kind()
        path = self.path(name)
        try:
            if isinstance(contents := json.loads(path.read_bytes()), kind):
                return contents
            problem = f"it holds no {'list' if kind is list else 'object'}"
        except (OSError, ValueError) as error:
            problem = str(error)
        raise InputError(
            f"{name} of the encoder {self.model} cannot be read: {problem}. Download it again."
        )

    def content_hash(self, names: Iterable[str]) -> str:
        digest = hashlib.sha256()
        for name in sorted(names):
            with self.path(name).open("rb") as file:
                digest.update(name.encode() + b"\0" + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def _hub() -> Any:
    try:
        import huggingface_hub
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    return huggingface_hub


def _cached_snapshot(model: str) -> Path | None:
    for name in _MARKS:
        try:
            if isinstance(found := _hub().try_to_load_from_cache(model, name), str):
                return Path(found).parent
        except ValueError:  # no name that the hub could have
            break
    return None


def _names_in(folder: Path) -> list[str]:
    names = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = (name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        names += [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
    return sorted(names)
