"""`conceptbag serve`: answer other programs, and people in a browser, with saved models."""

from importlib.util import find_spec
from typing import Annotated

import typer

from conceptbag.cli.common_options import NamesLanguage, PortFlag
from conceptbag.errors import ConfigError

_EXTRA_MODULES = ("fastapi", "fastapi_offline", "uvicorn")


def require_extra(purpose: str) -> None:
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise ConfigError(
            f'{purpose} needs the extra "serve": pip install ".[serve]" in the checkout.'
        )


def serve(
    models: Annotated[
        list[str],
        typer.Argument(
            metavar="MODEL",
            help="Models' folders, or ID=FOLDER to serve one under another name.",
        ),
    ],
    port: PortFlag = 8000,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="The address to listen on; 0.0.0.0 lets other machines in."
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[:PORT]",
            help="Another name that the server goes by, such as its proxy's. Repeatable.",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help="Another site whose pages may call the server, or * for all. Repeatable.",
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Also say whether each answer is accepted at this precision, or needs review.",
        ),
    ] = None,
    language: NamesLanguage = None,
    max_megabytes: Annotated[
        int, typer.Option(min=1, metavar="N", help="The largest request to accept.")
    ] = 10,
) -> None:
    """Serve models through Annif's REST API, with a page to try them on.

    If the variable CONCEPTBAG_TOKEN is set, clients must send it. Retrained models are reloaded.
    """
    require_extra("Serving")
    if precision is not None and not 0 < precision < 1:
        raise ConfigError(f"--precision is {precision:g}. Give one between 0 and 1, such as 0.95.")
    from conceptbag.serve.server import serve_models

    serve_models(
        models,
        host=host,
        port=port,
        precision=precision,
        language=language,
        most_bytes=max_megabytes * 10**6,
        allowed_hosts=allow_host or [],
        allowed_origins=allow_origin or [],
    )
