"""Refuse a flag that takes one value and is given several. The parser would keep only the last."""

from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperOption

from conceptbag.corpora.raw.reader_input import listing
from conceptbag.errors import ConfigError

_ADVICE = {
    "labels": (
        "If each column is a class, marked 0 or 1, give --label-columns for each. If they hold "
        "names of classes, give the columns one name, and all of them are read."
    ),
    "title": "For more columns of text, repeat --text.",
    "against": "Run the command once for each.",
}


class OneValueCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # The same command with every option repeatable shows all the values that were given.
        repeatable = copy(self)
        repeatable.params = list(map(copy, self.params))
        options = [each for each in repeatable.params if isinstance(each, TyperOption)]
        single = [option for option in options if not option.multiple]
        for option in single:
            option.multiple = True
        given = repeatable.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            if len(values := list(dict.fromkeys(given.get(option.name or "", ())))) > 1:
                raise ConfigError(_refusal(option, values))
        return super().parse_args(ctx, args)


def _refusal(option: TyperOption, values: list[Any]) -> str:
    flag = option.opts[0]
    if option.secondary_opts:
        return f"{flag} and {option.secondary_opts[0]} are both given. Give only one."
    shown = listing(f'"{value}"' for value in values)
    advice = _ADVICE.get(option.name or "", "Give only one.")
    return f"{flag} takes one value, and was given {len(values)}: {shown}. {advice}"
