"""No flag of any command silently drops one of its values."""

import pytest
from typer.core import TyperOption
from typer.main import get_command
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.errors import ConfigError

COMMANDS = get_command(app).commands


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize("name", COMMANDS)
def test_two_values_for_a_flag_of_one_are_refused(name):
    command = COMMANDS[name]
    for option in command.params:
        if not isinstance(option, TyperOption) or option.multiple:
            continue
        flag, opposite = option.opts[0], option.secondary_opts
        if opposite or not option.is_flag:
            given = [flag, *opposite] if opposite else [f"{flag}=1", option.opts[-1], "2"]
            with pytest.raises(ConfigError, match=f"^{flag} "):
                command.make_context(name, given)
    assert type(command).__name__ == "OneValueCommand"


def test_two_columns_of_labels_get_the_way_to_give_them():
    with pytest.raises(ConfigError, match='given 2: "a", "b". .* --label-columns'):
        run("train", "x.csv", "--labels", "a", "--labels", "b", "-o", "m")


def test_lists_equal_values_and_values_that_look_like_flags_pass():
    given = ["m", "--text", "a", "--text", "b", "--top-k", "2", "--top-k=2", "--explain"]
    given += ["--explain", "--keep", "--title", "--title", "t"]
    found = COMMANDS["predict"].make_context("predict", given).params
    assert (list(found["text"]), found["top_k"], found["title"]) == (["a", "b"], 2, "t")
