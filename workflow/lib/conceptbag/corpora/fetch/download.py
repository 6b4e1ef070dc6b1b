"""Making a corpus's raw file: by a download, or by a PubMed query."""

import tarfile
from pathlib import Path

import pooch
import requests

from conceptbag.corpora.fetch.archives import ARCHIVES
from conceptbag.corpora.fetch.pubmed import fetch_pubmed
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.errors import ConfigError, InputError, WriteError
from conceptbag.io.storage import atomic_path
from conceptbag.settings.corpus import CorpusSettings


def fetch(name: str | None, settings: CorpusSettings, target: Path) -> None:
    """Make `target`, whole or not at all. One that exists is kept as it is."""
    target = Path(target)
    if target.exists():
        return
    try:
        if settings.query:
            fetch_pubmed(ReaderInput(settings, target, name))
        elif settings.archive:
            _download(settings.archive, target)
        else:
            raise ConfigError(f"{target} does not exist, and is no public archive or PubMed query.")
    except WriteError as error:
        raise InputError(f"{error} Check corpora_dir.") from error
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write {target}: {reason}. Check corpora_dir.") from error


def _download(name: str, target: Path) -> None:
    url, sha256, _ = ARCHIVES[name]
    by_hand = f"Get {name} from {url} or a mirror, and put it at {target.absolute()}."
    with atomic_path(target) as scratch:
        try:
            pooch.retrieve(url, sha256, scratch.name, scratch.parent, progressbar=True)
        except requests.RequestException as error:
            response = error.response
            fault = "the connection failed" if response is None else f"HTTP {response.status_code}"
            raise InputError(f"Cannot download {name}: {fault}. {by_hand}") from error
        except ValueError as error:
            raise InputError(f"The download of {name} has a wrong checksum. {by_hand}") from error
        # With no published checksum, an error page would otherwise be kept as the archive.
        if not tarfile.is_tarfile(scratch):
            raise InputError(f"The download of {name} is not an archive. {by_hand}")
