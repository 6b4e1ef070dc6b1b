"""The commands, and the one place where an error becomes a message."""

import errno
import os
import signal
import sys
from functools import partial
from importlib.metadata import version
from typing import Annotated

import typer

from conceptbag.cli.count import count
from conceptbag.cli.evaluate import evaluate
from conceptbag.cli.index import index
from conceptbag.cli.init import init
from conceptbag.cli.inspect import inspect
from conceptbag.cli.label import label
from conceptbag.cli.next import next_batch
from conceptbag.cli.predict import predict
from conceptbag.cli.repeated_flags import OneValueCommand
from conceptbag.cli.run import export, run
from conceptbag.cli.serve import serve
from conceptbag.cli.train import train
from conceptbag.errors import ConceptbagError
from conceptbag.io.jobs import ERROR_PREFIX
from conceptbag.io.systems import require_unix

app = typer.Typer(
    help="Train text classifiers, put them to work, and find which method suits each class.",
    epilog="For a command's flags, run: conceptbag COMMAND --help",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
_of_models, _of_labels, _of_studies = (
    partial(app.command, cls=OneValueCommand, rich_help_panel=heading)
    for heading in ("Train and use a model", "Label texts yourself", "Compare methods")
)
_PASSES_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
_of_models()(train)
_of_models()(predict)
_of_models()(evaluate)
_of_models()(count)
_of_models()(index)
_of_models()(serve)
_of_labels()(label)
_of_labels("next")(next_batch)
_of_studies()(init)
_of_studies()(inspect)
_of_studies(context_settings=_PASSES_ARGUMENTS_ON | {"allow_interspersed_args": False})(run)
_of_studies(context_settings=_PASSES_ARGUMENTS_ON)(export)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"conceptbag {version('conceptbag')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    shows_version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    if context.invoked_subcommand not in ("train", "predict", "count"):
        require_unix(f"conceptbag {context.invoked_subcommand}")


def main() -> None:
    # A stop by `kill` or a closed terminal then clears away scratch files, as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP"):  # Windows has only the first
        if (stop := getattr(signal, name, None)) and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ConceptbagError, OSError) as error:
        # An output's failure has a message of its own, so this is most likely a temporary file's.
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = ". Free some space, or set TMPDIR to a folder that has room." * is_full
        sys.exit(f"{ERROR_PREFIX}{error}{advice}")
