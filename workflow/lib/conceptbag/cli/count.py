"""`conceptbag count`: each class's share of a file, and of its groups and periods."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.cli.common_options import CoresFlag, ModelFolder, NewTexts
from conceptbag.cli.corpus_options import (
    LABEL_FLAGS,
    CorpusFlags,
    corpus_files,
    corpus_settings,
    source_name,
    with_corpus_flags,
)
from conceptbag.errors import ConfigError
from conceptbag.io.garbage import collect_garbage_rarely, keep_freed_memory
from conceptbag.limits import MAX_SAMPLE
from conceptbag.settings.corpus import CorpusSettings

if TYPE_CHECKING:
    from conceptbag.evaluate.shares.reading import Row

_OF_CHECKED = ("labels", "label_separator", "label_columns")


@with_corpus_flags(without=[key for key in LABEL_FLAGS if key not in (*_OF_CHECKED, "date_order")])
def count(
    model: ModelFolder,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Where to write shares.csv and report.html."
        ),
    ],
    flags: CorpusFlags,
    files: NewTexts = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="Also count for each value of this column. Repeatable."),
    ] = None,
    dates: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="COL", help="Also count for each period of this column's dates."
        ),
    ] = None,
    per: Annotated[
        str | None,
        typer.Option(
            metavar="PERIOD", help="The period: day, week, month (the default), quarter or year."
        ),
    ] = None,
    checked: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A random sample, labelled in the column --labels, to correct by. Repeatable.",
        ),
    ] = None,
    sample: Annotated[
        int,
        typer.Option(
            min=0,
            max=MAX_SAMPLE,
            metavar="N",
            help="Also write N random texts, to label for --checked.",
        ),
    ] = 0,
    cores: CoresFlag = None,
) -> None:
    """Estimate each class's share of the texts, corrected for the model's errors."""
    collect_garbage_rarely()  # before numpy and scipy are imported
    keep_freed_memory()
    from conceptbag.corpora.tables.table import column_key
    from conceptbag.evaluate.shares.checked_file import read_checked
    from conceptbag.evaluate.shares.checked_texts import without_repeats
    from conceptbag.evaluate.shares.counting import count_shares
    from conceptbag.evaluate.shares.groups import Grouping
    from conceptbag.evaluate.shares.reading import CalibratedModel
    from conceptbag.io.progress import progress
    from conceptbag.models.saving.saved_form import load_model
    from conceptbag.predict.parallel import usable_cores
    from conceptbag.report.folder import PAGE, check_folder_is_free
    from conceptbag.report.shares import FILES, write_sample, write_shares
    from conceptbag.report.words.shares import gist

    if (per or "date_order" in flags) and not dates:
        raise ConfigError(f"--{'per' if per else 'date-order'} needs --date, the column of dates.")
    label_keys = {key: flags.pop(key) for key in _OF_CHECKED if key in flags}
    by = list({column_key(name): name for name in by or ()}.values())
    sources = [] if files == [Path("-")] else corpus_files(files or (), flags)
    settings = _settings(sources, flags, by, dates)
    check_folder_is_free(output, [*sources, *(checked or ())], FILES)
    loaded, cores, notes = load_model(model)[0], cores or usable_cores(), list[str]()
    source = source_name(sources) if sources else "Standard input"
    per, classes = (per or "month") if dates else None, list(map(str, loaded.classes))
    grouping = Grouping(by, per, len(classes), source, settings.date_order, "--date-order")
    columns = [*((name, "by") for name in by), *([(dates, "date")] if dates else [])]
    checked_files = []
    for path in checked or ():
        own, remarks = read_checked(path, settings, label_keys, [n for n, _ in columns], classes)
        checked_files.append(own)
        notes += remarks
    shares = count_shares(
        CalibratedModel.of(loaded, threads=cores),
        progress(_rows(settings, sources, columns, notes), "Counting", after=2),
        grouping,
        without_repeats(checked_files),
        sample_size=sample,
        # An encoder's threads share one copy of it, as processes would not.
        processes=1 if loaded.scorer.encoder else cores,
    )
    write_shares(output, shares, source, str(model), notes)
    lines = [*notes, *gist(shares), f"Table: {output / FILES[0]}", f"Report: {output / PAGE}"]
    if sample:
        path = write_sample(output, shares.sample)
        lines.append(
            f"Texts to check: {len(shares.sample):,}, in {path}. Fill in its column labels, and "
            f"count again with --checked {path}{' as well' * bool(checked)}."
        )
    typer.echo("\n".join(lines))


def _settings(
    sources: list[Path], flags: CorpusFlags, by: list[str], dates: str | None
) -> CorpusSettings:
    """MEDLINE has no columns, but a record has a journal, an author and a date."""
    settings = corpus_settings(sources, {k: own for k, own in flags.items() if k != "date_order"})
    if settings.format == "table" and (settings.text or not (by or dates)):
        keys = {"date": dates} if "date_order" in flags else {}
        return corpus_settings(sources, flags | keys) if keys else settings
    if (by or dates) and (len(by) > 1 or settings.format != "medline"):
        raise ConfigError(
            "The texts are read with no columns to group them by. Give a table, and name its "
            "texts with --text."
        )
    keys = {key: name for key, name in (("group", by and by[0]), ("date", dates)) if name}
    try:
        return corpus_settings(sources, flags | keys)
    except ConfigError as error:
        raise ConfigError(str(error).replace("group ", "--by ")) from None


def _rows(
    settings: CorpusSettings, sources: list[Path], columns: list[tuple[str, str]], notes: list[str]
) -> "Iterator[Row]":
    """`columns` has the name of each that tells the groups, and the flag that gave it."""
    from conceptbag.corpora.kept import KeptCells
    from conceptbag.corpora.stream import stream_documents

    if settings.format == "table" and columns:
        kept = KeptCells([name for name, _ in columns], flags=dict(columns))
        for document in stream_documents(settings, sources, kept, remarks=notes):
            yield document, kept.rows.popleft()
    else:
        for document in stream_documents(settings, sources, remarks=notes):
            yield (
                document,
                [document.group if flag == "by" else document.date for _, flag in columns],
            )
