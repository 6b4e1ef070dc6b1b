"""`conceptbag train`: the automatic model, from one labelled file."""

from pathlib import Path
from typing import Annotated

import typer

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
    files: Annotated[list[Path], typer.Argument(help="Labelled texts, in any corpus format.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    flags: CorpusFlags,
    unlabelled: UnlabelledFiles = None,
    language: LanguageFlag = RECOGNISED,
    encoder: Annotated[
        str | None, typer.Option(help="A sentence model's name or folder, as one more member.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the inner folds.")] = 0,
    beta: Annotated[float, typer.Option(help="Above 1 favours recall; below 1, precision.")] = 1,
    cores: Annotated[int | None, typer.Option(min=1, help="All by default.")] = None,
) -> None:
    """Train the automatic model on the labelled documents of a file, and its unlabelled ones."""
    import numpy as np

    from conceptbag.arrays.labels import classes_of, sparse_labels
    from conceptbag.auto.pool.selection import Unlabelled
    from conceptbag.corpora.first_config import survey
    from conceptbag.corpora.ties import Ties
    from conceptbag.evaluate.errors.documents import NamedTexts
    from conceptbag.models.fitting.auto import fit_auto
    from conceptbag.models.origin import DataSource
    from conceptbag.models.saving.saved_form import check_replaceable, save_model
    from conceptbag.predict.parallel import usable_cores
    from conceptbag.report.words.model import conflict_lines, estimate_lines

    check_language(language)
    check_replaceable(output)
    files = corpus_files(files, flags)
    _, corpus, vocabulary = read_labelled(files, flags, language)
    language, _, choices = choose_language(corpus, language)
    typer.echo("\n  ".join([survey.describe_classes(corpus, files), *corpus.notes, *choices]))
    rows = zip(corpus.ids, corpus.full_texts(), corpus.labels, strict=True)
    ids, texts, names = zip(*(row for row in rows if row[2] is not None), strict=True)
    classes = classes_of(names)
    is_labelled = np.array([own is not None for own in corpus.labels])
    ties = Ties.of(corpus.groups, corpus.dates, corpus.reviewed).take(is_labelled)
    ties.check_groups(2)
    if corpus.dates:
        ties.check_dated(ids, "--date")
    documents = zip(corpus.full_texts(), corpus.labels, strict=True)
    pool = [full for full, own in documents if own is None]
    pool += read_unlabelled(unlabelled, flags) if unlabelled else []
    model = fit_auto(
        texts,
        sparse_labels(names, classes),
        classes,
        language=language,
        encoder=encoder,
        threads=cores or usable_cores(),
        seed=seed,
        beta=beta,
        vocabulary=vocabulary,
        unlabelled=Unlabelled(pool),
        source=DataSource(source_name(files), corpus.sha256),
        ties=ties,
    )
    save_model(output, model)
    typer.echo(f"Saved the model in {output}, trained on {len(texts):,} documents.")
    if unseen := len(model.classes) - len(classes):
        typer.echo(f"  Classes that it knows from the vocabulary alone: {unseen:,}.")
    advice = [] if encoder else encoder_advice(corpus, language, "add --encoder {}")
    for line in (*model.notes, *advice):
        typer.echo(f"  {line}")
    conflicts = conflict_lines(NamedTexts(ids, texts, names))
    for line in (*estimate_lines(model), *conflicts):
        typer.echo(line)
