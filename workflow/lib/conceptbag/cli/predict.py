"""`conceptbag predict`: label new texts with a saved model."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from conceptbag.cli.common_options import CoresFlag, ModelFolder, NamesLanguage, NewTexts
from conceptbag.cli.corpus_options import (
    LABEL_FLAGS,
    CorpusFlags,
    corpus_files,
    corpus_settings,
    with_corpus_flags,
)
from conceptbag.cli.overwriting import check_inputs_are_kept, replacing_untouched
from conceptbag.corpora.document import Document
from conceptbag.errors import ConfigError
from conceptbag.io.edits import holds_work
from conceptbag.io.garbage import collect_garbage_rarely
from conceptbag.limits import MAX_CLASSES


@with_corpus_flags(without=LABEL_FLAGS)
def predict(
    model: ModelFolder,
    flags: CorpusFlags,
    files: NewTexts = None,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write, or - for standard output.",
        ),
    ] = Path("-"),
    output_format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Write csv, tsv, jsonl, parquet, xlsx or ris, whatever the file's ending.",
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Accept texts at this precision, such as 0.95, and mark the rest for review.",
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Give the best N classes, in place of the model's choice."
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE",
            help="Give the classes with at least this score, in place of the model's choice.",
        ),
    ] = None,
    language: NamesLanguage = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="Copy this column to the output. Repeatable."),
    ] = None,
    top_k: Annotated[
        int, typer.Option(min=0, metavar="N", help="Also list the N likeliest classes.")
    ] = 0,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Also give the words behind the first label, which is far slower."
        ),
    ] = False,
    label_separator: Annotated[
        str, typer.Option(metavar="TEXT", help="What to write between labels.")
    ] = ";",
    cores: CoresFlag = None,
) -> None:
    """Label new texts with a saved model, a row for each.

    For the classes' shares, use count.
    """
    collect_garbage_rarely()  # before numpy and scipy are imported
    from conceptbag.corpora.kept import KeptCells
    from conceptbag.corpora.raw.pipe import Pipe
    from conceptbag.corpora.references.ris import RECORD_COLUMN
    from conceptbag.corpora.stream import stream_documents
    from conceptbag.io.progress import progress
    from conceptbag.io.storage import standard_output
    from conceptbag.models.saving.saved_form import load_model
    from conceptbag.predict.keeping import kept_columns, with_kept_cells
    from conceptbag.predict.label_files import REVIEW_COLUMNS, SHEET_FORMATS, write_rows
    from conceptbag.predict.labelling import Cutoff, Labeller
    from conceptbag.predict.parallel import usable_cores

    cutoff = None
    if limit is not None or threshold is not None:
        cutoff = Cutoff(MAX_CLASSES if limit is None else limit, threshold or 0)
    sources = [] if files == [Path("-")] else corpus_files(files or (), flags)
    check_inputs_are_kept(None if str(output) == "-" else output, sources, model)
    output_format, settings = _output_format(output, output_format), corpus_settings(sources, flags)
    if str(output) != "-" and holds_work(output):
        if sources:  # a mistyped column is told first, so that nobody moves a file in vain
            next(stream_documents(settings, sources), None)
        raise ConfigError(
            f"{output} has been edited, or is not known as conceptbag's own output, and would be "
            "lost. Give -o another name, or move or delete that file."
        )
    labeller = Labeller(
        load_model(model)[0],
        top_k=top_k,
        explain=explain,
        cores=cores or usable_cores(),
        precision=precision,
        cutoff=cutoff,
        language=language,
    )
    if output_format in SHEET_FORMATS and (cutoff or not labeller.model.rule.at_most_one):
        _check_separator(label_separator, labeller.model.classes)
    if labeller.decider:
        typer.echo("\n".join(labeller.decider.notes()), err=True)
    names = kept_columns(keep or (), labeller.columns | REVIEW_COLUMNS, settings.id)
    for name, written in names.items():
        if written != name:
            typer.echo(f'The output has its own "{name}", so yours is "{written}".', err=True)
    names |= {RECORD_COLUMN: RECORD_COLUMN} if output_format == "ris" else {}
    kept, remarks = KeptCells(list(names)), list[str]()
    pipe = None if sources else Pipe.on_standard_input(settings.encoding)
    documents: Iterable[Document] = stream_documents(settings, sources, kept, pipe, remarks)
    if not (pipe and str(output) == "-" and sys.stdout.isatty()):  # a bar would cross the answers
        documents = progress(documents, "Labelling", after=2)
    batches = labeller.label(documents, pipe.has_paused) if pipe else labeller.label(documents)
    batches = with_kept_cells(batches, kept, list(names.values()))
    columns = labeller.columns | dict.fromkeys(names.values(), Any)
    columns["unfamiliar"] = columns.pop("unfamiliar")  # last, for programs that count columns
    with standard_output() if str(output) == "-" else replacing_untouched(output) as target:
        write_rows(target, output_format, columns, batches, label_separator)
    for note in (*remarks, *labeller.counts.notes(labeller.model.familiarity)):
        typer.echo(note, err=True)


def _output_format(output: Path, wanted: str | None) -> str:
    from conceptbag.predict.label_files import FORMAT_OF_ENDING

    found = wanted or ("csv" if str(output) == "-" else FORMAT_OF_ENDING.get(output.suffix.lower()))
    if found not in FORMAT_OF_ENDING.values() or output.is_dir():
        raise ConfigError(
            f"Give -o a file that ends in one of {', '.join(FORMAT_OF_ENDING)}, "
            "or give --output-format csv, tsv, jsonl, parquet, xlsx or ris."
        )
    return str(found)


def _check_separator(separator: str, classes: list[object]) -> None:
    for name in map(str, classes):
        if separator in name:
            raise ConfigError(
                f'The class "{name}" holds "{separator}", so a cell of labels would be ambiguous. '
                "Give --label-separator another, or write .jsonl."
            )
