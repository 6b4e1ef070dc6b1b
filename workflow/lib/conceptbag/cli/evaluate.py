"""`conceptbag evaluate`: score a saved model on a labelled file."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.cli.common_options import CoresFlag, CorpusFiles, ModelFolder, SeedFlag
from conceptbag.cli.corpus_options import (
    CorpusFlags,
    corpus_files,
    corpus_settings,
    read_labelled,
    side_files,
    source_name,
    with_corpus_flags,
)
from conceptbag.errors import InputError

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus
    from conceptbag.models.model import Model

_MOST_DEFAULT_HEADINGS = 20  # a model with more was trained with a flag that chose them


@with_corpus_flags(without=["date", "date_order"])
def evaluate(
    model: ModelFolder,
    files: CorpusFiles,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Where to write the tables and report.html."
        ),
    ],
    flags: CorpusFlags,
    against: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Another model to compare it with.")
    ] = None,
    seed: SeedFlag = 0,
    beta: Annotated[
        float, typer.Option(metavar="NUMBER", help="The beta of the F-measure to report beside F1.")
    ] = 1,
    precision: Annotated[
        float, typer.Option(metavar="SHARE", help="The precision target to check for each class.")
    ] = 0.95,
    cores: CoresFlag = None,
) -> None:
    """Score a saved model on labelled texts, and write a report.

    With --split, only the texts marked test are scored.
    """
    from conceptbag.evaluate.saved.scored_file import score_file
    from conceptbag.models.naming import with_model_ids
    from conceptbag.models.precision.cuts import check_precision
    from conceptbag.models.saving.saved_form import load_model
    from conceptbag.predict.parallel import usable_cores
    from conceptbag.report.folder import PAGE, check_folder_is_free, write_folder
    from conceptbag.report.words.file import file_lines
    from conceptbag.settings.study import EvaluationSettings
    from conceptbag.settings.validation import validate

    beta = validate(EvaluationSettings, {"beta": beta}, "evaluate").beta
    check_precision(precision)
    files = corpus_files(files, flags)
    check_folder_is_free(output, [*files, *side_files(flags)])
    models = [(str(path), load_model(path)[0]) for path in (model, against) if path]
    if headings := _default_headings(files[0], flags, models[0][1]):
        flags = flags | {"headings": headings}
    language = models[0][1].scorer.language
    _, corpus, vocabulary = read_labelled(files, flags, language, may_lack_classes=True)
    corpus = corpus if vocabulary else with_model_ids(corpus, models[0][1])
    if headings:
        corpus.notes.append(
            "The model's classes were taken as the headings. If it was trained with MeSH flags, "
            "give the same."
        )
    if None in corpus.labels:
        corpus.notes.append("Unlabelled documents are not scored.")
    corpus = _test_part(corpus, source_name(files)) if "split" in flags else corpus
    corpus = _without_reviewed(corpus)
    scored = score_file(
        models,
        corpus,
        source_name(files),
        vocabulary,
        beta=beta,
        seed=seed,
        cores=cores or usable_cores(),
        separator=flags.get("label_separator", ";"),
        precision=precision,
    )
    write_folder(output, scored, corpus)
    for line in (*corpus.notes, *file_lines(scored), f"Report: {output / PAGE}"):
        typer.echo(line)


def _default_headings(file: Path, flags: CorpusFlags, model: "Model") -> list[str]:
    """For MeSH records. `train` takes a file's commonest, and this file's would be others."""
    from conceptbag.corpora.raw.reader_input import ReaderInput
    from conceptbag.corpora.readers.ohsumed import is_tagged

    settings = corpus_settings([file], flags)
    has_mesh = settings.format == "medline" or (
        settings.format == "ohsumed" and is_tagged(ReaderInput(settings, file))
    )
    if not has_mesh or settings.headings or settings.subtree:
        return []
    if len(model.classes) > _MOST_DEFAULT_HEADINGS:
        raise InputError(
            f"Say which MeSH headings of {file.name} are its labels: give --headings or --subtree "
            "as in training."
        )
    return list(map(str, model.classes))


def _test_part(corpus: "Corpus", source: str) -> "Corpus":
    """The other documents lose their labels, and so are not scored."""
    pairs = zip(corpus.labels, corpus.splits, strict=True)
    labels = [own if split == "test" else None for own, split in pairs]
    if not any(labels):
        raise InputError(f"No labelled document of {source} is marked test. Check --split.")
    left_out = len(corpus) - corpus.splits.count("test")
    note = f"Documents left out for not being marked test: {left_out:,}."
    return replace(corpus, labels=labels, notes=[*corpus.notes, *[note] * bool(left_out)])


def _without_reviewed(corpus: "Corpus") -> "Corpus":
    """Texts that were picked for review are no random sample, and count only if alone."""
    from conceptbag.corpora.random_order import picked_texts

    pairs = zip(corpus.labels, picked_texts(corpus), strict=True)
    labels = [None if is_reviewed else own for own, is_reviewed in pairs]
    left_out = labels.count(None) - corpus.labels.count(None)
    if not left_out:
        return corpus
    if not any(labels):
        note = (
            "Only the rows that a person mended or checked are scored. They are no random sample, "
            "so these figures do not hold for the other rows. Check every row to get fair ones."
        )
        return replace(corpus, notes=[*corpus.notes, note])
    note = f"Documents not scored, since they were chosen, or came from corrections: {left_out:,}."
    return replace(corpus, labels=labels, notes=[*corpus.notes, note])
