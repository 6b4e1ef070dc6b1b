"""The flags that `next` and `label` share."""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.errors import ConfigError

if TYPE_CHECKING:
    from conceptbag.loop.stopping import Target

FindFlag = Annotated[
    str | None,
    typer.Option(metavar="CLASS", help="Pick the likeliest of this class, and say when to stop."),
]
RecallFlag = Annotated[float, typer.Option(help="With --find: the share that must be found.")]
ConfidenceFlag = Annotated[float, typer.Option(help="With --find: how sure of that to be.")]
EncoderFlag = Annotated[
    str | None, typer.Option(help="A sentence model's name or folder, to compare texts by too.")
]
SeedFlag = Annotated[int, typer.Option(min=0, help="For the concept vectors.")]


def target_of(find: str | None, recall: float, confidence: float) -> "Target | None":
    from conceptbag.loop.stopping import Target

    if not 0 < recall <= 1:
        raise ConfigError(
            f"--recall is {recall:g}. Give a share above 0 and up to 1, such as 0.95."
        )
    if not 0 < confidence < 1:
        raise ConfigError(
            f"--confidence is {confidence:g}. Give a share between 0 and 1, such as 0.95."
        )
    return None if find is None else Target(find, recall, confidence)
