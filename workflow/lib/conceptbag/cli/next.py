"""`conceptbag next`: a sheet of the texts to label next."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.cli.common_options import CoresFlag, CorpusFiles, EncoderFlag, SeedFlag
from conceptbag.cli.corpus_options import CorpusFlags, corpus_files, with_corpus_flags
from conceptbag.cli.language import LanguageFlag, check_language, choose_language
from conceptbag.cli.loop_options import (
    ConfidenceFlag,
    FindFlag,
    RecallFlag,
    UnusedBetaFlag,
    target_of,
)
from conceptbag.cli.overwriting import replacing_untouched
from conceptbag.cli.pile import pile_source, read_pile
from conceptbag.cli.unlabelled import UnlabelledFiles, read_unlabelled
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.errors import ConfigError
from conceptbag.io.edits import free_name, holds_work
from conceptbag.settings.study import RECOGNISED

if TYPE_CHECKING:
    from conceptbag.corpora.decisions.pile import Pile
    from conceptbag.loop.reading import Reading


@with_corpus_flags(without=["split"])
def next_batch(
    files: CorpusFiles,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The sheet to write: .csv, .tsv or .xlsx."
        ),
    ],
    flags: CorpusFlags,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, metavar="N", help="How many texts to write.")
    ] = 50,
    find: FindFlag = None,
    recall: RecallFlag = 0.95,
    confidence: ConfidenceFlag = 0.95,
    unlabelled: UnlabelledFiles = None,
    language: LanguageFlag = RECOGNISED,
    encoder: EncoderFlag = None,
    seed: SeedFlag = 0,
    beta: UnusedBetaFlag = 1,
    cores: CoresFlag = None,
) -> None:
    """Write a sheet of the most useful texts to label next.

    Fill in its labels, and give it to next or train as --corrections.
    """
    from conceptbag.loop.batches import next_rows, read_batches, reading_of, write_batch
    from conceptbag.loop.loop import Loop
    from conceptbag.predict.parallel import usable_cores
    from conceptbag.report.words.wording import counted

    check_language(language)
    target_of(find, recall, confidence)
    files = corpus_files(files, flags)
    settings, source = pile_source(files, flags)
    _check_output(output, files)
    more = read_unlabelled(unlabelled, flags) if unlabelled else []
    pile = read_pile(files, flags, language, find, more)
    language, _, choices = choose_language(pile.corpus, language)
    batches = read_batches(pile, source.corrections, settings)
    reading, unread = reading_of(pile, batches), pile.labels.count(None)
    summary = f"Different texts: {len(pile):,}. Still to label: {unread:,}."
    typer.echo("\n  ".join([summary, *pile.corpus.notes, *choices]))
    target, texts = target_of(pile.find, recall, confidence), pile.corpus.full_texts()
    loop = Loop(texts, language, pile.vocabulary, target, encoder, seed, cores or usable_cores())
    turn = loop.turn(reading)
    advice = turn.advice()
    for line in (*advice.sentences, *_hints(pile, reading, advice.may_stop)):
        typer.echo(line)
    done = len(pile) - unread + len(reading.skipped)
    first = 1 + max([done, *(row.number for row in batches if row.is_filled)])
    if unread == len(reading.skipped):  # only those are left, so they are offered again
        turn = loop.turn(reading._replace(skipped=()))
    rows = next_rows(pile, turn, count, first, settings.label_separator or ";")
    if not rows:
        typer.echo(f"Every text has a label, so {output} was not written.")
        return
    with replacing_untouched(output) as file:
        write_batch(file, output.suffix.lower(), rows, settings)
    typer.echo(f"Wrote {counted(len(rows), 'text')} to {output}. {_how_to_fill_in(pile)}")
    typer.echo(f"Then add --corrections {output} to this command, and to train.")


def _check_output(output: Path, inputs: Sequence[Path]) -> None:
    from conceptbag.loop.batches import SUFFIXES

    if output.suffix.lower() not in SUFFIXES or output.is_dir():
        raise ConfigError(f"-o is {output}. Name a file that ends in {', '.join(SUFFIXES)}.")
    is_input = output.exists() and any(map(output.samefile, inputs))
    if is_input or holds_work(output):
        why = "is one of the files to read" if is_input else "may hold labels"
        raise ConfigError(
            f"{output} {why}, and is left as it is. Give -o another name, such as "
            f"{free_name(output, 'next')}."
        )


def _hints(pile: "Pile", reading: "Reading", may_stop: bool) -> Iterator[str]:
    if reading.skipped:
        yield (
            f"Texts that were skipped or left empty: {len(reading.skipped):,}. They are offered "
            "again last, or you can fill them in where they are."
        )
    if not pile.find or may_stop:
        return
    if pile.counts and not pile.counts[pile.find]:
        yield f'No text has "{pile.find}" yet. The labels so far are: {listing(+pile.counts)}.'
    if not reading.order and 0 < pile.labels.count(None) < len(pile):
        yield "It learns the order from batches that come back as --corrections, with all columns."


def _how_to_fill_in(pile: "Pile") -> str:
    if asked := pile.asked_about():
        return f"In the column labels, type {asked[0]} for yes, or {[*asked, '[]'][1]} for no."
    return "In the column labels, type each text's class. Join several with ; or type [] for none."
