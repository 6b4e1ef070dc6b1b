"""A project is a model's folder, and the last sound model that was found there."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from conceptbag.corpora.vocabularies.language_codes import ISO_CODES, UNDETERMINED
from conceptbag.errors import ConceptbagError, ModelError
from conceptbag.io.layout import MODEL_ARRAYS, MODEL_DESCRIPTION
from conceptbag.models.saving.saved_form import load_model
from conceptbag.serve.suggester import Suggester

_SECONDS_BETWEEN_LOOKS = 1.0
_log = logging.getLogger(__name__)


class Project:
    """A request reads `suggester` once, so it ends with the model that it began with."""

    def __init__(
        self,
        project_id: str,
        folder: Path,
        precision: float | None = None,
        language: str | None = None,
    ) -> None:
        self.id, self.folder = project_id, folder
        self._defaults = precision, language
        self._last_tried = self._state_of_files()
        self._load()

    def refresh(self) -> None:
        """Load the folder again if its files have changed since the last try."""
        # Read before the load, so that a change during it is seen the next time.
        if (state := self._state_of_files()) == self._last_tried:
            return
        self._last_tried = state
        try:
            self._load()
        except Exception as error:  # whatever is wrong with the new model, the old one still works
            reason = error if isinstance(error, ConceptbagError | OSError) else repr(error)
            _log.warning("%s: kept the old model. %s", self.id, reason)

    def description(self) -> dict[str, Any]:
        model = self.suggester.model
        return {
            "project_id": self.id,
            "name": self.id,
            "language": ISO_CODES.get(model.scorer.language, UNDETERMINED),
            "backend": {"backend_id": "conceptbag"},
            "vocab": {
                "vocab_id": self.id,
                "languages": sorted(model.languages),
                "size": len(model.classes),
                "loaded": True,
            },
            "vocab_language": self.suggester.language,
            "is_trained": True,
            "modification_time": self._saved.isoformat(),
            "metadata_fields": ["title"],
        }

    def _load(self) -> None:
        model = load_model(self.folder)[0]
        saved = datetime.fromtimestamp((self.folder / MODEL_DESCRIPTION).stat().st_mtime, UTC)
        try:
            self.suggester, self._saved = Suggester(model, *self._defaults), saved
        except ConceptbagError as error:
            raise ModelError(f"The model in {self.folder} cannot be served. {error}") from error
        loaded = f"{self.id}: loaded {self.folder}, with {len(model.classes):,} classes."
        _log.info(" ".join([loaded, *self.suggester.notes()]))

    def _state_of_files(self) -> list[tuple[int, ...]] | None:
        try:
            found = [(self.folder / name).stat() for name in (MODEL_DESCRIPTION, MODEL_ARRAYS)]
        except OSError:
            return None
        return [(file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in found]


@contextmanager
def kept_fresh(
    projects: Iterable[Project], seconds: float = _SECONDS_BETWEEN_LOOKS
) -> Iterator[None]:
    """Polls in a thread, since network file systems tell no watcher of a change."""
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(seconds):
            for project in projects:
                project.refresh()

    threading.Thread(target=watch, name="reloader", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
