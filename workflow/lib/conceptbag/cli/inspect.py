"""`conceptbag inspect`: what a config's corpora hold, and what its studies will need."""

from pathlib import Path
from typing import Annotated

import typer

from conceptbag.cli.run import ConfigFile


def inspect(
    config: ConfigFile,
    corpora_dir: Annotated[Path | None, typer.Option(help="In place of the config's.")] = None,
) -> None:
    """Show what was read, and the jobs, memory and disk that each study will need."""
    from conceptbag.plan.inspection import describe_plan
    from conceptbag.plan.plan import Plan
    from conceptbag.settings.config import read_config_file

    override = {"corpora_dir": str(corpora_dir)} if corpora_dir else {}
    for line in describe_plan(Plan(read_config_file(config) | override, [config.absolute()])):
        typer.echo(line)
