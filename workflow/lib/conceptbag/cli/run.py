"""`conceptbag run` and `conceptbag export`: the workflow, from any folder."""

import os
import sys
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.errors import ConfigError
from conceptbag.io import layout
from conceptbag.io.garbage import collect_garbage_rarely
from conceptbag.plan.locations import PROFILES, WORKFLOW

ConfigFile = Annotated[
    Path, typer.Argument(metavar="CONFIG", help="A config file, such as init writes.")
]

_PROFILE_FLAGS = ("--workflow-profile", "--profile")


def run(config: ConfigFile, context: typer.Context) -> None:
    """Run a config's studies, and write their reports into the folder results.

    Arguments after the config go to Snakemake, such as --dry-run, --cores=4 or --profile=slurm.
    """
    from conceptbag.settings.config import read_config_file

    if str(config).startswith("-"):
        raise ConfigError(f"Put the config first: conceptbag run CONFIG {config} ...")
    read_config_file(config)  # Snakemake would run the example in place of an empty config
    raise typer.Exit(_run_workflow(config, context.args))


def export(
    config: ConfigFile,
    representation: Annotated[
        str,
        typer.Argument(metavar="REPRESENTATION", help="The representation's name in summary.csv."),
    ],
    learner: Annotated[
        str, typer.Argument(metavar="LEARNER", help="The learner's name in summary.csv.")
    ],
    context: typer.Context,
    study: Annotated[
        str | None, typer.Option(metavar="NAME", help="The study, if the config has several.")
    ] = None,
) -> None:
    """Train one of a study's methods on all labelled texts, and save it as a model."""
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
    for own in studies[name].representations:
        if own.name == representation:
            own.check_exportable()
    pattern = layout.MODEL if representation == AUTO else layout.EXPORT
    target = layout.fill(pattern, study=name, representation=representation, learner=learner)
    if status := _run_workflow(config, [target, *context.args]):
        raise typer.Exit(status)
    typer.echo(f"Exported model: {target}")


def _run_workflow(config: Path, arguments: list[str]) -> int:
    collect_garbage_rarely()  # before Snakemake is imported
    from conceptbag.running.quiet_run import run_snakemake

    return run_snakemake(snakemake_arguments(config, arguments))


def snakemake_command(config: Path, arguments: list[str]) -> list[str]:
    return [sys.executable, "-m", "snakemake", *snakemake_arguments(config, arguments)]


def snakemake_arguments(config: Path, arguments: list[str]) -> list[str]:
    """The user's arguments and profiles come last, so that they override these."""
    given: list[str] = []
    for argument in arguments:
        flag, equals, value = argument.partition("=")
        for part in (flag, value) if equals and _is_profile_flag(flag) else (argument,):
            given.append(
                _find_profile(given[-1], part) if given and _is_profile_flag(given[-1]) else part
            )
    own = ["--configfile", str(config), *_default_profile(given)]
    return [*own, "--snakefile", str(WORKFLOW / "Snakefile"), *given]


def _default_profile(given: list[str]) -> list[str]:
    """It goes before the user's own, since a workflow profile would override those."""
    default = str(PROFILES / "default")
    theirs = [name for flag, name in pairwise(given) if flag == "--profile"]
    inherited = [name] if not theirs and (name := os.getenv("SNAKEMAKE_PROFILE")) else []
    if "none" in theirs + inherited:  # which Snakemake takes only by itself
        return ["--workflow-profile", default]
    profiles = (f"--profile={name}" for name in (default, *inherited))
    return [*profiles, "--workflow-profile", "none"]


def _is_profile_flag(flag: str) -> bool:
    """Snakemake also takes a flag's first letters."""
    return flag == "--profile" or (len(flag) > len("--work") and _PROFILE_FLAGS[0].startswith(flag))


def _find_profile(flag: str, name: str) -> str:
    """`slurm` means the package's profile, unless the user has one of that name."""
    from conceptbag.running.snakemake_internals import find_profile

    if flag == "--profile":  # which Snakemake also looks for in the user's own settings
        is_found = name == "none" or find_profile(name) is not None
    else:
        is_found = name == "none" or Path(name).exists() or Path("profiles", name).exists()
    if is_found:
        return name
    shipped = PROFILES / name.removeprefix("profiles/")
    if not shipped.is_dir():  # Snakemake would run here without a word
        known = ", ".join(sorted(folder.name for folder in PROFILES.iterdir()))
        raise ConfigError(
            f'{flag} is "{name}", but there is no such folder. Give one, or: {known}.'
        )
    return str(shipped)
