"""`conceptbag train`: the automatic model, from one labelled file."""

import os
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.cli import corpus_options as flags
from conceptbag.errors import InputError


def train(
    file: Annotated[Path, typer.Argument(help="Labelled texts, in any corpus format.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    language: Annotated[str, typer.Option(help="For stems and stop words, or none.")] = "english",
    encoder: Annotated[
        str | None, typer.Option(help="A sentence model's name or folder, as one more member.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the inner folds.")] = 0,
    text: flags.Text = None,
    labels: flags.Labels = None,
    title: flags.Title = None,
    label_separator: flags.LabelSeparator = None,
    label_columns: flags.LabelColumns = None,
    encoding: flags.Encoding = None,
    delimiter: flags.Delimiter = None,
    quote: flags.Quote = None,
    no_header: flags.NoHeader = False,
    sheet: flags.Sheet = None,
    headings: flags.Headings = None,
    file_format: flags.Format = None,
) -> None:
    """Train the automatic model on every labelled document of a file."""
    from conceptbag.auto.model_files import check_replaceable, save_model
    from conceptbag.auto.training import fit_ensemble
    from conceptbag.corpora import survey
    from conceptbag.corpora.build import load_corpus
    from conceptbag.splits import label_matrix

    check_replaceable(output)
    settings = flags.corpus_settings(
        file,
        format=file_format,
        text=text,
        title=title,
        labels=labels,
        label_separator=label_separator,
        label_columns=label_columns,
        encoding=encoding,
        delimiter=delimiter,
        quote=quote,
        no_header=no_header,
        sheet=sheet,
        headings=headings,
    )
    if settings.format == "table" and not (text and (labels or label_columns)):
        raise InputError(
            f"{survey.describe_columns(settings, file)}\nGive --text COL --labels COL."
        )
    corpus = load_corpus(None, survey.with_frequent_headings(settings, file), file)
    typer.echo("\n  ".join([survey.describe_classes(corpus, file), *corpus.notes]))
    documents = zip(corpus.full_texts(), corpus.labels, strict=True)
    texts, names = zip(*((full, own) for full, own in documents if own is not None), strict=True)
    classes = sorted(set().union(*names))
    model, _ = fit_ensemble(
        texts, label_matrix(names, classes), classes, language=language.lower(), encoder=encoder,
        threads=os.cpu_count() or 1, seed=seed,
    )  # fmt: skip
    save_model(output, model)
    typer.echo(f"Saved the model in {output}, trained on {len(texts):,} documents.")
