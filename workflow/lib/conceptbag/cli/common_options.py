"""The arguments and flags that mean the same in several commands."""

from pathlib import Path
from typing import Annotated

import typer

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A saved model's folder.")]
CorpusFiles = Annotated[
    list[Path],
    typer.Argument(metavar="FILE", help="Files or folders of texts, with any labels they have."),
]
NewTexts = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FILE", help="Files or folders of texts; with none or -, standard input."
    ),
]
CoresFlag = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many cores to use; by default all.")
]
SeedFlag = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of random choices.")]
EncoderFlag = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Also use this pretrained sentence encoder: a name on Hugging Face, or a folder.",
    ),
]
PortFlag = Annotated[
    int,
    typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 finds a free one."),
]
NamesLanguage = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Give the vocabulary's names in this language, such as sv."),
]
