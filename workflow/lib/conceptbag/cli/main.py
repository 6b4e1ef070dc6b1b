"""The commands, and the one place where an error becomes a message."""

import os
import sys

import typer

from conceptbag.cli.init import init
from conceptbag.cli.inspect import inspect
from conceptbag.cli.predict import predict
from conceptbag.cli.run import export, run
from conceptbag.cli.train import train
from conceptbag.errors import ConceptbagError
from conceptbag.jobs import ERROR_PREFIX

app = typer.Typer(
    help="Find which text representation and learner works for each class, and get the model.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
_PASSES_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
app.command()(init)
app.command()(inspect)
app.command(context_settings=_PASSES_ARGUMENTS_ON | {"allow_interspersed_args": False})(run)
app.command(context_settings=_PASSES_ARGUMENTS_ON)(export)
app.command()(train)
app.command()(predict)


def main() -> None:
    try:
        app()
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ConceptbagError, OSError) as error:
        sys.exit(f"{ERROR_PREFIX}{error}")
