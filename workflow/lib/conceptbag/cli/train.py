"""`conceptbag train`: the automatic model, from one labelled file."""

from itertools import compress
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.cli.common_options import CoresFlag, CorpusFiles, EncoderFlag, SeedFlag
from conceptbag.cli.corpus_options import (
    CorpusFlags,
    corpus_files,
    read_labelled,
    source_name,
    with_corpus_flags,
)
from conceptbag.cli.language import LanguageFlag, check_language, choose_language
from conceptbag.cli.unlabelled import UnlabelledFiles, encoder_advice, read_unlabelled
from conceptbag.settings.study import RECOGNISED


@with_corpus_flags(without=["split"])
def train(
    files: CorpusFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the model.")
    ],
    flags: CorpusFlags,
    unlabelled: UnlabelledFiles = None,
    language: LanguageFlag = RECOGNISED,
    encoder: EncoderFlag = None,
    seed: SeedFlag = 0,
    beta: Annotated[
        float,
        typer.Option(
            metavar="NUMBER",
            help="The F-measure to aim at: above 1 favours recall, and below 1 precision.",
        ),
    ] = 1,
    cores: CoresFlag = None,
) -> None:
    """Train the automatic model, and estimate its accuracy.

    With --vocabulary it needs no labels, and learns from the classes' names.
    """
    import numpy as np

    from conceptbag.arrays.labels import classes_of, sparse_labels
    from conceptbag.auto.pool.selection import Unlabelled
    from conceptbag.cli.coders import report_on_coders
    from conceptbag.corpora.first_config import survey
    from conceptbag.corpora.random_order import picked_texts
    from conceptbag.corpora.ties import Ties
    from conceptbag.evaluate.classes.class_words import class_words
    from conceptbag.evaluate.errors.documents import NamedTexts
    from conceptbag.evaluate.errors.sheets import LabelCells
    from conceptbag.models.fitting.auto import fit_auto
    from conceptbag.models.origin import DataSource
    from conceptbag.models.saving.saved_form import check_replaceable, save_model
    from conceptbag.predict.parallel import usable_cores
    from conceptbag.report.words.model import (
        conflict_lines,
        empty_lines,
        estimate_lines,
        meaning_lines,
    )

    check_language(language)
    check_replaceable(output)
    files = corpus_files(files, flags)
    settings, corpus, vocabulary = read_labelled(files, flags, language)
    language, _, choices = choose_language(corpus, language)
    summary = survey.describe_classes(corpus, files, vocabulary, bool(unlabelled))
    typer.echo("\n  ".join([summary, *corpus.notes, *choices]))
    is_labelled = np.array([own is not None for own in corpus.labels])
    ids, texts = (list(compress(own, is_labelled)) for own in (corpus.ids, corpus.full_texts()))
    names = [own for own in corpus.labels if own is not None]
    classes = classes_of(names)
    ties = Ties.of(corpus.groups, corpus.dates, picked_texts(corpus)).take(is_labelled)
    ties.check_groups(min(2, len(texts)))
    if corpus.dates:
        ties.check_dated(ids, "--date")
    documents = zip(corpus.full_texts(), corpus.labels, strict=True)
    pool = [full for full, own in documents if own is None]
    pool += read_unlabelled(unlabelled, flags) if unlabelled else []
    threads = cores or usable_cores()
    model = fit_auto(
        texts,
        sparse_labels(names, classes),
        classes,
        language=language,
        encoder=encoder,
        threads=threads,
        seed=seed,
        beta=beta,
        vocabulary=vocabulary,
        unlabelled=Unlabelled(pool),
        source=DataSource(source_name(files), corpus.sha256),
        ties=ties,
    )
    save_model(output, model)
    trained_on = f"{len(texts):,} documents" if texts else "no labels"
    typer.echo(f"Saved the model in {output}, trained on {trained_on}.")
    if texts and (unseen := len(model.classes) - len(classes)):
        typer.echo(f"  Classes that it knows from the vocabulary alone: {unseen:,}.")
    advice = [] if encoder else encoder_advice(corpus, language, "add --encoder {}")
    for line in (*model.notes, *advice):
        typer.echo(f"  {line}")
    if model.rule.unchecked is not None:
        for line in meaning_lines(model, class_words(model, pool, threads=threads)):
            typer.echo(line)
    labelled = NamedTexts(ids, texts, names)
    for line in (*estimate_lines(model), *empty_lines(labelled), *conflict_lines(labelled)):
        typer.echo(line)
    if corpus.votes:
        cells = LabelCells.of(settings.label_separator, vocabulary)
        for line in report_on_coders(model, corpus, cells, output, threads):
            typer.echo(line)
