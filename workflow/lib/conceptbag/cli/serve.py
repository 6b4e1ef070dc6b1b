"""`conceptbag serve`: answer other programs, and people in a browser, with saved models."""

from importlib.util import find_spec
from typing import Annotated

import typer

from conceptbag.cli.predict import NamesLanguage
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
            metavar="MODEL...", help="A model's folder, whose name is its id; or ID=FOLDER."
        ),
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 finds a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[:PORT]",
            help="Another name that the server goes by, such as its proxy's. May be repeated.",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help="Another site whose pages may call the server, or * for all. May be repeated.",
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(help="Also say of each text: accept, at this precision, or review."),
    ] = None,
    language: NamesLanguage = None,
    max_megabytes: Annotated[int, typer.Option(min=1, help="The largest body of a request.")] = 10,
) -> None:
    """Serve models through Annif's REST API, with a page to try them on.

    If CONCEPTBAG_TOKEN is set, clients must send it. A retrained model is picked up as it is saved.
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
