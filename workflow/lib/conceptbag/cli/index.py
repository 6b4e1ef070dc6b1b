"""`conceptbag index`: write a file of subjects beside each text of a folder, as Annif does."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.cli.common_options import CoresFlag, ModelFolder, NamesLanguage
from conceptbag.cli.overwriting import replacing_untouched
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.raw.document_files import NoTextError, scans_remark
from conceptbag.errors import ConfigError, InputError
from conceptbag.io.edits import holds_work
from conceptbag.settings.corpus import DOCUMENT_ENDINGS

# Of two files with one stem, such as a PDF and its text, the first kind here is read.
_TEXT_ENDINGS = (".txt", ".json", *sorted(DOCUMENT_ENDINGS))


def index(
    model: ModelFolder,
    folders: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            file_okay=False,
            metavar="FOLDER",
            help="Folders of .txt, .pdf, .docx or Annif's .json files.",
        ),
    ],
    suffix: Annotated[
        str, typer.Option(metavar="TEXT", help="The ending of the result files.")
    ] = ".annif",
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most subjects to give a text.")
    ] = 10,
    threshold: Annotated[
        float, typer.Option(metavar="SCORE", help="The lowest score to give, from 0 to 1.")
    ] = 0,
    language: NamesLanguage = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The texts' encoding, if not UTF-8.")
    ] = None,
    cores: CoresFlag = None,
) -> None:
    """Write each document's best subjects into a file beside it.

    A result file that you have edited is left as it is.
    """
    from conceptbag.corpora.annif.full_texts import read_file
    from conceptbag.io.progress import progress
    from conceptbag.models.saving.saved_form import load_model
    from conceptbag.predict.labelling import Cutoff, Labeller, suggestions
    from conceptbag.predict.parallel import usable_cores

    texts = _texts_by_result_file(folders, suffix)
    labeller = Labeller(
        load_model(model)[0],
        cores=cores or usable_cores(),
        cutoff=Cutoff(limit, threshold),
        language=language,
    )
    targets = []
    for target in texts:
        if holds_work(target) or target.is_dir():
            typer.echo(f"{target} may be a person's work, and is left as it is.", err=True)
        else:
            targets.append(target)
    scans: list[str] = []

    def documents() -> Iterator[Document]:
        """Each has its result file as its id."""
        for target in progress(targets, "Indexing", len(targets), 2):
            try:
                yield read_file(texts[target], encoding)._replace(id=str(target))
            except NoTextError:
                scans.append(str(texts[target]))

    for row in chain.from_iterable(labeller.label(documents())):
        with replacing_untouched(Path(row["id"])) as file:
            file.write("".join(_line(**each) for each in suggestions(row)).encode())
    count = len(targets) - len(scans)
    typer.echo(f"Wrote the subjects of {count:,} texts, into files that end in {suffix}.")
    if scans:
        typer.echo(scans_remark(scans))
    if unfamiliar := labeller.counts.unfamiliar:
        typer.echo(f"Texts unlike the training texts, whose subjects may be wrong: {unfamiliar:,}.")


def _texts_by_result_file(folders: list[Path], suffix: str) -> dict[Path, Path]:
    if not re.fullmatch(r"[\w.-]+", suffix) or suffix.lower().endswith(_TEXT_ENDINGS):
        raise ConfigError(
            f'--suffix is "{suffix}". Give an ending that no text has, such as .annif.'
        )
    texts: dict[Path, Path] = {}
    for folder in folders:
        files = sorted(file for file in folder.glob("[!.~]*") if file.is_file())
        found = [
            file for ending in _TEXT_ENDINGS for file in files if file.suffix.lower() == ending
        ]
        if not found:
            raise InputError(
                f"{folder} has no file that ends in {', '.join(_TEXT_ENDINGS)}. Give the folder "
                "that the texts lie in."
            )
        for text in found:
            texts.setdefault(text.with_name(text.stem + suffix), text)
    return texts


def _line(uri: str, label: str, notation: str | None, score: float) -> str:
    cells = filter(None, [f"<{uri}>", label, notation, f"{score:.4f}"])
    return "\t".join(map(one_line, cells)) + "\n"
