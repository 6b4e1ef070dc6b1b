"""`conceptbag run` and `conceptbag export`: the workflow, from any folder."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.errors import ConfigError
from conceptbag.plan.locations import PROFILES, WORKFLOW

ConfigFile = Annotated[Path, typer.Argument(help="A config, such as `conceptbag init` writes.")]


def run(config: ConfigFile, context: typer.Context) -> None:
    """Run a config's studies into ./results. Arguments after the config go to Snakemake."""
    from conceptbag.settings.config import read_config_file

    if str(config).startswith("-"):
        raise ConfigError(f"Put the config first: conceptbag run CONFIG {config} ...")
    read_config_file(config)  # Snakemake would run the example in place of an empty config
    command = snakemake_command(config, context.args)
    os.execv(command[0], command)


def export(
    config: ConfigFile,
    representation: Annotated[str, typer.Argument(help="Its name in summary.csv.")],
    learner: Annotated[str, typer.Argument(help="Its name in summary.csv.")],
    context: typer.Context,
    study: Annotated[str | None, typer.Option(help="Needed if the config has several.")] = None,
) -> None:
    """Train one candidate of a study on all labelled documents, as a model for `predict`."""
    from conceptbag.settings.config import parse_config, read_config_file
    from conceptbag.settings.study import AUTO

    studies = parse_config(read_config_file(config)).studies
    name = study or (next(iter(studies)) if len(studies) == 1 else None)
    if name not in studies:
        raise ConfigError(f"Give --study one of: {', '.join(studies)}.")
    candidates = studies[name].candidates
    if (representation, learner) not in candidates:
        names = [", ".join(dict.fromkeys(column)) for column in zip(*candidates, strict=True)]
        raise ConfigError(
            f"{name} has no candidate {representation} {learner}. Its representations are: "
            f"{names[0]}. Its learners are: {names[1]}."
        )
    folder = "model" if representation == AUTO else f"export/{representation}/{learner}"
    target = f"results/{name}/{folder}"
    if status := subprocess.call(snakemake_command(config, [target, *context.args])):
        raise typer.Exit(status)
    typer.echo(f"\nExported model: {target}")


def snakemake_command(config: Path, arguments: list[str]) -> list[str]:
    """The user's arguments come last, so that they override these."""
    arguments = [_shipped_profile(*pair) for pair in zip(["", *arguments], arguments, strict=False)]
    own = ["--configfile", str(config), "--workflow-profile", str(PROFILES / "default")]
    return [
        sys.executable,
        "-m",
        "snakemake",
        *own,
        "--snakefile",
        str(WORKFLOW / "Snakefile"),
        *arguments,
    ]


def _shipped_profile(flag: str, value: str) -> str:
    """`--workflow-profile slurm` means the package's, unless there is a folder of that name."""
    is_shipped = (
        flag == "--workflow-profile" and not Path(value).exists() and (PROFILES / value).is_dir()
    )
    return str(PROFILES / value) if is_shipped else value
