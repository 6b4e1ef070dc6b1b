"""The folder of `conceptbag evaluate`, which replaces no file but its own, as it wrote them."""

from collections.abc import Iterable
from pathlib import Path

from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import ConfigError
from conceptbag.evaluate import check_tables
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.io.edits import CHECKSUMS, edited_files, noted_in
from conceptbag.io.layout import MODEL_ARRAYS, MODEL_DESCRIPTION
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import atomic_folder
from conceptbag.report.check_page import check_page

PAGE = "report.html"
_FILES = (
    "summary.csv",
    "classes.csv",
    "confusions.csv",
    "suspect_labels.csv",
    "trained_on.csv",
    "conflicting_labels.csv",
    "coverage.csv",
    "accepted_classes.csv",
    PAGE,
)


def check_folder_is_free(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """A person may well have mended labels in the last run's suspect_labels.csv."""
    place = folder.resolve()
    for above in (place, *place.parents):
        if above.exists() and not above.is_dir():
            raise ConfigError(f"{above} is a file. Give -o the name of a folder.")
    for above in (place, place.parent):
        if (above / MODEL_DESCRIPTION).exists() and (above / MODEL_ARRAYS).exists():
            raise ConfigError(f"{above} is a model's folder. Give -o a folder outside it.")
    for source in inputs:
        if source.is_dir() and place.is_relative_to(source.resolve()):
            raise ConfigError(f"{folder} is among the texts in {source}. Give -o another name.")
        if source.resolve().parent == place and source.resolve().name in _FILES:
            raise ConfigError(f"{source} is an input, which would be lost. Give -o another name.")
    written = noted_in(place)
    names = edited_files(place, _FILES.__contains__) if place.is_dir() else []
    if (place / CHECKSUMS).exists() and PAGE not in written:
        names.append(CHECKSUMS)
    for name in names:
        how = "has been changed since evaluate wrote it" if name in written else "is in the way"
        raise ConfigError(f"{folder / name} {how}. Move it, or give -o another name.")


def write_check(folder: Path, check: ModelCheck, corpus: Corpus) -> None:
    tables = {
        "summary.csv": check_tables.summary_table(check),
        "classes.csv": check_tables.class_table(check),
        **check_tables.next_step_tables(check),
    }
    if not check.is_new.all():
        tables["trained_on.csv"] = check_tables.trained_on_table(check)
    with atomic_folder(folder, _FILES.__contains__) as scratch:
        for name, table in tables.items():
            write_csv(scratch / name, table)
        (scratch / PAGE).write_text(check_page(check, corpus), "utf-8", errors="replace")
        check_folder_is_free(folder)  # once more, since scoring can take long
