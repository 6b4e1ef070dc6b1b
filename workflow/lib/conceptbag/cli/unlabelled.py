"""`--unlabelled FILE`, and the advice for a user with few labels. For `init` and `train`."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.cli.corpus_options import CorpusFlags, corpus_files, corpus_settings
from conceptbag.corpora.raw.files import input_kind, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import Kind
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus

UnlabelledFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--unlabelled",
        metavar="FILE",
        help="More texts to learn from, without labels, such as one on each line. Repeatable.",
    ),
]

_FEW_A_CLASS, _SHORT_TEXT_WORDS = 50, 60


def unlabelled_settings(names: Sequence[Path], flags: CorpusFlags) -> CorpusSettings:
    """A table is read as the labelled one is, but for its labels. A .txt file has a text a line."""
    from conceptbag.corpora.first_config.survey import column_names
    from conceptbag.corpora.tables.table import column_key

    own = {key: flags[key] for key in ("encoding",) if key in flags}
    settings, file = corpus_settings(names, own), corpus_files(names, own)[0]
    if settings.format != "table" or settings.text:
        return settings
    if suffix(file) == ".txt" and input_kind(ReaderInput(settings, file)) not in (
        Kind.TABLE,
        Kind.JSON,
    ):
        return settings
    own |= {key: flags[key] for key in ("quote", "header") if key in flags}
    columns = column_names(corpus_settings(names, own), file)
    if not columns:
        raise _no_texts(file)
    keys = set(map(column_key, columns))
    wanted = flags.get("text", ["text"])
    text = [name for name in wanted if column_key(name) in keys] or columns * (len(columns) == 1)
    if not text:
        raise InputError(
            f'{file} has no column "{wanted[0]}". Its columns are: {", ".join(columns)}. Name the '
            "text's column so, or give --unlabelled a .txt file with a text on each line."
        )
    title = flags.get("title") if column_key(flags.get("title", "")) in keys - {""} else None
    return corpus_settings(names, own | {"text": text, "title": title})


def read_unlabelled(names: Sequence[Path], flags: CorpusFlags) -> list[str]:
    from conceptbag.corpora.stream import stream_documents

    files, remarks = corpus_files(names, {}), list[str]()
    documents = stream_documents(unlabelled_settings(names, flags), files, remarks=remarks)
    texts = [text for document in documents if not (text := document.full_text()).isspace()]
    for remark in remarks:
        typer.echo(remark)
    if not texts:
        raise _no_texts(files[0])
    return texts


def _no_texts(file: Path) -> InputError:
    return InputError(f"{file} has no texts. Give --unlabelled another file, or leave it out.")


def encoder_advice(corpus: "Corpus", language: str, how: str) -> list[str]:
    """`how` says where the encoder's name goes, with {} in its place."""
    labelled = [row for row, labels in enumerate(corpus.labels) if labels is not None]
    classes = {label for row in labelled for label in corpus.labels[row] or ()}
    if len(labelled) > _FEW_A_CLASS * max(2, len(classes)):
        return []
    rows = labelled or range(len(corpus))
    lengths = (len(f"{corpus.titles[row]} {corpus.texts[row]}".split()) for row in rows)
    if median(lengths) > _SHORT_TEXT_WORDS:
        return []
    name, extra = "Xenova/all-MiniLM-L6-v2", "encoder"
    if language.lower() != "english":
        name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        extra = "sentence-transformers"
    return [
        "With so few labels and such short texts, an encoder is often far more accurate. Install "
        f'the extra "{extra}" and {how.format(name)}, which downloads it.'
    ]
