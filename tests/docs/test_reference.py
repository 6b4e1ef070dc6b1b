"""The pages that are written from the code, and what the other pages show of commands and keys."""

import re
import shlex
import tomllib

import pytest
import typer
import yaml

from conceptbag.cli.main import app
from conceptbag.settings.config import parse_config
from docs.pages import PAGES, blocks, command_lines, name_of, script
from projects import CHECKOUT

COMMANDS = typer.main.get_group(app).commands


def test_the_reference_is_in_step_with_the_code():
    """Writing it fails if a flag or key has no description."""
    for path, text in script("write_reference.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_the_citation_has_the_packages_version():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())["version"] == project["version"]


def check_flags(line):
    found = re.search(r"(?:^|\| |&& )conceptbag ([a-z].*?)(?: \| | && | > |$)", line)
    if found:
        name, *arguments = shlex.split(found[1], comments=True)
        command = COMMANDS[name]
        context = typer.Context(command, **command.context_settings)
        _, left_over, _ = command.make_parser(context).parse_args(arguments)
        assert not left_over or context.allow_extra_args, line


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_commands_and_configs_that_a_page_shows_are_valid(page):
    for block in blocks(page):
        if block.info in ("sh", "bash"):
            for line in command_lines(block):
                check_flags(line)
        elif block.info == "yaml" and {"corpora", "studies"} <= set(yaml.safe_load(block.content)):
            parse_config(yaml.safe_load(block.content))
