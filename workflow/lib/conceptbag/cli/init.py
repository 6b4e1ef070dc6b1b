"""`conceptbag init`: from a user's file to a config that runs."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.cli.common_options import CorpusFiles
from conceptbag.cli.corpus_options import (
    COLUMN_ADVICE,
    CorpusFlags,
    corpus_files,
    corpus_settings,
    lacks_columns,
    read_labelled,
    with_corpus_flags,
)
from conceptbag.cli.language import LanguageFlag, check_language, choose_language
from conceptbag.cli.unlabelled import (
    UnlabelledFiles,
    encoder_advice,
    read_unlabelled,
    unlabelled_settings,
)
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.raw.sources import locate
from conceptbag.errors import ConfigError, InputError, WriteError
from conceptbag.io.edits import free_name, holds_work, note_file
from conceptbag.io.layout import STUDY, fill
from conceptbag.io.storage import atomic_path
from conceptbag.settings.study import RECOGNISED

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus
    from conceptbag.corpora.vocabularies.vocabulary import Vocabulary


@with_corpus_flags()
def init(
    files: CorpusFiles,
    flags: CorpusFlags,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The config to write.")
    ] = Path("conceptbag.yaml"),
    unlabelled: UnlabelledFiles = None,
    language: LanguageFlag = RECOGNISED,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Replace an existing config; an edited one is kept beside it."
        ),
    ] = False,
) -> None:
    """Write a config that compares methods on your texts.

    Given a table and no flags, it lists the columns.
    """
    # Imported here, so that the other commands start without pyarrow.
    from conceptbag.corpora.first_config import survey
    from conceptbag.corpora.first_config.starter import starter_config

    check_language(language)
    settings, found = corpus_settings(files, flags, needs_labels=True), corpus_files(files, flags)
    text, labels = settings.text, settings.labels or settings.label_columns
    if lacks_columns(settings, found[0]):
        columns = (
            f"{survey.describe_columns(settings, found[0])}\n"
            f"To write the config, run again with {COLUMN_ADVICE}."
        )
        if text or labels:
            raise InputError(columns)
        typer.echo(columns)
        return
    for each in (*locate(None, settings).files, *corpus_files(unlabelled or (), {})):
        _check_output(output, each, force)
    settings, corpus, vocabulary = read_labelled(files, flags, language)
    language, char_ngrams, choices = choose_language(corpus, language)
    corpus.notes += choices
    summary = survey.describe_classes(corpus, found, vocabulary, bool(unlabelled))
    pool = None
    if unlabelled:
        count = len(read_unlabelled(unlabelled, flags))
        pool = unlabelled_settings(unlabelled, flags)
        corpus.notes.append(f"Unlabelled texts in {listing(map(str, unlabelled))}: {count:,}.")
    written, study = starter_config(settings, corpus, output, language, pool, char_ngrams)
    advice = encoder_advice(corpus, language, "write auto: {{encoder: {}}} in the config")
    try:
        _write_config(output, written)
    except WriteError as error:
        raise ConfigError(f"{error} Choose another -o.") from error
    config = shlex.quote(str(output))
    typer.echo("\n  ".join([summary, *corpus.notes, *advice]))
    if corpus.votes:
        typer.echo("\n".join(_agreement_lines(corpus, vocabulary)))
    typer.echo(f"Wrote {output}; with other flags, add --force to write it again. Next:")
    typer.echo(f"  conceptbag inspect {config}  # what was read, and what the study needs")
    typer.echo(f"  conceptbag run {config}      # run it, into {fill(STUDY, study=study)}")


def _agreement_lines(corpus: "Corpus", vocabulary: "Vocabulary | None") -> Iterator[str]:
    from conceptbag.evaluate.coders.agreement import agreement_table
    from conceptbag.evaluate.errors.sheets import LabelCells, with_names
    from conceptbag.report.words.coders import coder_lines

    names = LabelCells.of(None, vocabulary).names
    return coder_lines(with_names(agreement_table(corpus.votes, {}), names))


def _write_config(output: Path, text: str) -> None:
    with atomic_path(output) as scratch:
        scratch.write_text(text, encoding="utf-8")
        note_file(scratch)
        if holds_work(output):
            spare = output.replace(free_name(output, "old"))
            typer.echo(f"{output} had been edited, and is kept as {spare}.")


def _check_output(output: Path, file: Path, force: bool) -> None:
    if output.is_dir() or output.resolve() == file.resolve():
        raise ConfigError(f"{output} is a folder or the corpus itself. Give -o a new file's name.")
    if output.resolve().is_relative_to(file.resolve()):
        raise ConfigError(
            f"{output} would be inside the corpus, where the results would be read as a class. "
            "Run this from the folder above."
        )
    if output.exists() and not force:
        raise ConfigError(f"{output} exists. Give -o another name, or --force to overwrite it.")
