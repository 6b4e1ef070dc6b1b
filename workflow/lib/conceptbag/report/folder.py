"""The folder of `conceptbag evaluate`, and the check that it and `count` lose no one's work."""

from collections.abc import Collection, Iterable
from pathlib import Path

from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import ConfigError
from conceptbag.evaluate.coders.of_file import file_coder_tables
from conceptbag.evaluate.coders.tables import CoderTables
from conceptbag.evaluate.saved.file_tables import by_examples, file_tables
from conceptbag.evaluate.saved.scored_file import ScoredFile
from conceptbag.io.edits import CHECKSUMS, edited_files, noted_in
from conceptbag.io.layout import MODEL_ARRAYS, MODEL_DESCRIPTION
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import atomic_folder
from conceptbag.report.page import render_page
from conceptbag.report.provenance import CorpusRecord
from conceptbag.report.words.file import file_warnings
from conceptbag.report.words.model import model_facts

PAGE = "report.html"
_FILES = (
    "summary.csv",
    "classes.csv",
    "confusions.csv",
    "suspect_labels.csv",
    "trained_on.csv",
    "conflicting_labels.csv",
    "agreement.csv",
    "disagreements.csv",
    "coverage.csv",
    "accepted_classes.csv",
    "limits.csv",
    PAGE,
)


def check_folder_is_free(
    folder: Path, inputs: Iterable[Path] = (), files: Collection[str] = _FILES
) -> None:
    """Refuse a folder in which work would be lost, such as labels mended in the last suspects.

    `files` are those that the command writes.
    """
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
        if source.resolve().parent == place and source.resolve().name in files:
            raise ConfigError(f"{source} is an input, which would be lost. Give -o another name.")
    written = noted_in(place)
    names = edited_files(place, files.__contains__) if place.is_dir() else []
    if (place / CHECKSUMS).exists() and not (PAGE in written and written.keys() <= set(files)):
        names.append(CHECKSUMS)
    for name in names:
        how = "has been changed since it was written" if name in written else "is in the way"
        raise ConfigError(f"{folder / name} {how}. Move it, or give -o another name.")


def write_folder(folder: Path, file: ScoredFile, corpus: Corpus) -> None:
    """`corpus` is what was read from the file."""
    tables, coders = file_tables(file), file_coder_tables(file, corpus)
    tables |= {f"{name}.csv": own for name, own in coders._asdict().items() if len(own)}
    with atomic_folder(folder, _FILES.__contains__) as scratch:
        for name, table in tables.items():
            if table is not None:
                write_csv(scratch / name, table)
        (scratch / PAGE).write_text(file_page(file, corpus, coders), "utf-8", errors="replace")
        check_folder_is_free(folder)  # once more, since scoring can take long


def file_page(file: ScoredFile, corpus: Corpus, coders: CoderTables | None = None) -> str:
    evaluation, first = file.evaluation, file.models[0]
    return render_page(
        evaluation,
        evaluation.classes.assign(status=first.statuses[evaluation.classes.index]),
        file.next_steps,
        name=first.name,
        intervals=evaluation.intervals[0],
        failed=evaluation.failed,
        bands=[[row] for row in by_examples(file).to_dict("records")],
        warnings=list(file_warnings(file)),
        corpora=[CorpusRecord(file.source, len(corpus), corpus.sha256, corpus.notes)],
        coders=coders or file_coder_tables(file, corpus),
        file=file,
        facts=[model_facts(each.model) for each in file.models],
    )
