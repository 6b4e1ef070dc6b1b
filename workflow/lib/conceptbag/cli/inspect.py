"""`conceptbag inspect`: what a config's corpora hold and its studies need, or what a model is."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.io.layout import MODEL_DESCRIPTION


def inspect(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A config file, or a saved model's folder.",
        ),
    ],
    corpora_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="The folder of public archives, in place of the config's."
        ),
    ] = None,
) -> None:
    """Describe a config's corpora and studies, or a saved model and its accuracy."""
    if path.is_dir() or path.name == MODEL_DESCRIPTION:
        lines = _model_lines(path if path.is_dir() else path.parent)
    else:
        lines = _config_lines(path, corpora_dir)
    for line in lines:
        typer.echo(line)


def _config_lines(config: Path, corpora_dir: Path | None) -> Iterable[str]:
    from conceptbag.plan.inspection import describe_plan
    from conceptbag.plan.plan import Plan
    from conceptbag.settings.config import read_config_file

    override = {"corpora_dir": str(corpora_dir)} if corpora_dir else {}
    return describe_plan(Plan(read_config_file(config) | override, [config.absolute()]))


def _model_lines(folder: Path) -> Iterable[str]:
    from conceptbag.models.saving.saved_form import load_model
    from conceptbag.report.words.model import estimate_lines, model_facts

    model = load_model(folder)[0]
    version = json.loads((folder / MODEL_DESCRIPTION).read_bytes())["version"]
    yield f"The model in {folder}, of format version {version}:"
    yield from (f"  {heading}: {fact}" for heading, fact in model_facts(model).items())
    yield from (f"  {note}" for note in model.notes)
    yield from estimate_lines(model)
