"""The flags that `next` and `label` share."""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptbag.errors import ConfigError

if TYPE_CHECKING:
    from conceptbag.loop.stopping import Target

FindFlag = Annotated[
    str | None,
    typer.Option(
        metavar="CLASS", help="Offer the likeliest texts of this class first, and say when to stop."
    ),
]
RecallFlag = Annotated[
    float,
    typer.Option(metavar="SHARE", help="With --find, the share of the class's texts to find."),
]
ConfidenceFlag = Annotated[
    float,
    typer.Option(
        metavar="SHARE", help="With --find, how sure to be of that recall before stopping."
    ),
]
# Taken and ignored, so that the flags of `train` can be given as they are.
UnusedBetaFlag = Annotated[float, typer.Option(hidden=True)]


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
