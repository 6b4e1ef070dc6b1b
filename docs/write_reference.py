"""Write the reference pages of commands and config keys from the code. `make docs` runs this."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import typer

from conceptbag.cli.main import app
from conceptbag.represent.registry import KINDS, class_of
from conceptbag.settings.config import Config
from conceptbag.settings.corpus import CorpusSettings, SampleSettings
from conceptbag.settings.learner import Learner
from conceptbag.settings.schema import described_schema
from conceptbag.settings.study import Auto, EvaluationSettings, Preprocessing, Study

FOLDER = Path(__file__).parent / "reference"
NOTICE = "<!-- Written from the code by `make docs`. -->"

COMMANDS_INTRODUCTION = """\
`conceptbag COMMAND --help` says the same as this page. `COL` is a column's name, `N` a whole
number, and `SHARE` a number from 0 to 1. Several commands take these arguments:"""
CONFIG_INTRODUCTION = """\
A config is a YAML file for `conceptbag run`. Unknown keys, bad values and keys without effect are
refused before any job starts. Editors can use `workflow/schemas/config.schema.json`.

```yaml
corpora:
  tickets: {path: tickets.csv, text: body, labels: tags}
studies:
  first-look:
    corpus: tickets
    representations: [bow, {kind: boc, reduce: random, k: [90, 150]}]
    learners: [svm-linear, adaboost]
```

A list in a representation or learner gives one for each value, so this study has three
representations. Below, defaults are **bold**, and "names" means one or a list."""
OTHER_FLAGS = "Other shared flags"
# The sections of the config's page, with the class that holds each one's keys.
SECTIONS = {
    "Top level": Config,
    "Corpora": CorpusSettings,
    "Sample": SampleSettings,
    "Studies": Study,
    "Preprocessing": Preprocessing,
    "Evaluation": EvaluationSettings,
    "Auto": Auto,
    "Learners": Learner,
}
HEADINGS = {settings.__name__: heading for heading, settings in SECTIONS.items()}
HEADINGS["Representation"] = "Representations"

Row = tuple[str, ...]
Schema = dict[str, Any]


def table(header: Row, rows: Iterable[Row]) -> str:
    return "\n".join([" | ".join(header), "|".join("---" for _ in header), *map(" | ".join, rows)])


def link(heading: str, text: str) -> str:
    return f"[{text}](#{heading.lower().replace(' ', '-')})"


def series(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def as_markdown(help_text: str) -> str:
    """With flags as code, and nothing else taken for markup."""
    words = []
    for word in help_text.split():
        bare = word.rstrip(".,;:)")
        is_code = bare.startswith("--") or bare in ("*", "[]", "-")
        words.append(word.replace(bare, f"`{bare}`") if is_code else word)
    return " ".join(words)


def placeholder(argument: Any) -> str:
    name = argument.metavar + "..." * (argument.nargs == -1)
    return name if argument.required else f"[{name}]"


def flag_row(flag: Any) -> Row:
    names = ", ".join(f"`{name}`" for name in flag.opts + flag.secondary_opts)
    if flag.param_type_name == "argument":
        names = f"`{placeholder(flag)}`"
    elif not flag.is_flag:
        names = f"{names[:-1]} {flag.metavar}`"
    meaning = as_markdown(flag.help)
    if flag.default is not None and flag.default is not False:
        meaning += f" Default: `{flag.default}`."
    return names, meaning


def usage(name: str, flags: Sequence[Any]) -> str:
    words = ["conceptbag", name]
    for flag in sorted(flags, key=lambda flag: flag.param_type_name):
        if flag.param_type_name == "argument":
            words.append(placeholder(flag))
        elif flag.required:
            words.append(f"{flag.opts[-1]} {flag.metavar}")
    return " ".join(words)


def shared_flags(flags_of: dict[str, list[Any]]) -> dict[str, dict[Row, str]]:
    """Under each heading, the row and the name of each flag that several commands take."""
    options = [f for flags in flags_of.values() for f in flags if f.param_type_name == "option"]
    uses = Counter(map(flag_row, options))
    groups: dict[str, dict[Row, str]] = {}
    for flag in sorted(options, key=lambda flag: not flag.rich_help_panel):
        if uses[flag_row(flag)] > 1:
            group = groups.setdefault(flag.rich_help_panel or OTHER_FLAGS, {})
            meanings = {row for row in uses if uses[row] > 1 and f"`{flag.opts[0]} " in row[0]}
            group[flag_row(flag)] = flag_row(flag)[0] if len(meanings) > 1 else f"`{flag.opts[0]}`"
    return groups


def also_taken(rows: Sequence[Row], groups: dict[str, dict[Row, str]]) -> Iterator[str]:
    for heading, group in groups.items():
        taken = [name for row, name in group.items() if row in rows]
        others = [name for row, name in group.items() if row not in rows]
        if heading == OTHER_FLAGS or len(taken) < len(others):
            yield from (link(heading, name) for name in taken)
        else:
            yield link(heading, heading) + (f" (not {series(others, 'or')})" if others else "")


def commands_page() -> Iterator[str]:
    commands = typer.main.get_group(app).commands
    flags_of = {
        name: [flag for flag in command.params if not getattr(flag, "hidden", False)]
        for name, command in commands.items()
    }
    groups = shared_flags(flags_of)
    every_flag = chain.from_iterable(flags_of.values())
    uses = Counter(flag_row(flag) for flag in every_flag if flag.param_type_name == "argument")
    shared_arguments = [row for row in uses if uses[row] > 1]
    shared_rows = set(chain(shared_arguments, *groups.values()))
    yield from ("# Commands", NOTICE, COMMANDS_INTRODUCTION)
    yield table(("Argument", "Meaning"), shared_arguments)
    for name, command in commands.items():
        rows = list(map(flag_row, flags_of[name]))
        yield f"## {name}"
        yield f"`{usage(name, flags_of[name])}`"
        yield as_markdown(command.help or "")
        if own := [row for row in rows if row not in shared_rows]:
            yield table(("Argument", "Meaning"), own)
        if shared := list(also_taken(rows, groups)):
            yield f"Shared flags: {', '.join(shared)}."
    for heading, group in groups.items():
        yield from (f"## {heading}", table(("Flag", "Meaning"), group))


def spelt(value: Any) -> str:
    """As in YAML. A learner or representation goes by its kind."""
    match value:
        case list():
            return ", ".join(map(spelt, value))
        case {"kind": kind}:
            return kind
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.12g}"
    return str(value)


def choices(schema: Schema) -> list[str]:
    """Each value or type that a key can have."""
    match schema:
        case {"anyOf": branches}:
            return [choice for branch in branches for choice in choices(branch)]
        case {"$ref": address}:
            return [link(HEADINGS[address.rpartition("/")[2]], "keys")]
        case {"enum": values}:
            return list(values)
        case {"const": value}:
            return [value]
        case {"type": "boolean"}:
            return ["true", "false"]
        case {"type": "null"}:
            return []
        case {"type": "array", "items": {"prefixItems": _}}:
            return ["pairs"]
        case {"type": "array", "items": {"type": "string"} as item} if "enum" not in item:
            return ["names"]
        case {"type": "array", "items": {"type": "number"}}:
            return ["numbers"]
        case {"type": "array", "items": item} | {"additionalProperties": {"$ref": _} as item}:
            return choices(item)
        case {"maximum": most}:
            least = schema.get("minimum", schema.get("exclusiveMinimum"))
            return [f"{spelt(least)}–{spelt(most)}"]
    kind: str = schema["type"]
    return [{"string": "text", "object": "mapping"}.get(kind, kind)]


def key_row(key: str, schema: Schema, is_required: bool) -> Row:
    if "description" not in schema:
        raise ValueError(f"The key {key} has no description. Write a docstring under its field.")
    values, default = choices(schema), schema.get("default")
    defaults = [] if isinstance(default, dict) or default in (None, "") else default
    defaults = list(map(spelt, defaults if isinstance(defaults, list) else [defaults]))
    cell = ", ".join(f"**{value}**" if value in defaults else value for value in values)
    cell += "".join(f" (**{value}**)" for value in defaults if value not in values)
    return f"`{key}`", cell + " (required)" * is_required, schema["description"]


def key_rows(settings: type, without: Sequence[str] = ()) -> list[Row]:
    schema = described_schema(settings)
    return [
        key_row(key, own, key in schema.get("required", ()))
        for key, own in schema["properties"].items()
        if key not in without
    ]


def summary(settings: type) -> str:
    return inspect.cleandoc(settings.__doc__ or "").split("\n")[0]


def representation_sections() -> Iterator[str]:
    """A key that several kinds share stands once."""
    kinds_of: dict[Row, list[str]] = {}
    for kind in KINDS:
        for row in key_rows(class_of(kind), without=["kind"]):
            kinds_of.setdefault(row, []).append(f"`{kind}`")
    yield "## Representations"
    yield table(("`kind`", "Meaning"), ((f"`{kind}`", summary(class_of(kind))) for kind in KINDS))
    for kinds in dict.fromkeys(map(tuple, kinds_of.values())):
        rows = (row for row, own in kinds_of.items() if tuple(own) == kinds)
        yield from (f"### For {series(kinds)}", table(("Key", "Values", "Meaning"), rows))


def config_page() -> Iterator[str]:
    yield from ("# Config keys", NOTICE, CONFIG_INTRODUCTION)
    for heading, settings in SECTIONS.items():
        if settings is Learner:
            yield from representation_sections()
        yield from (f"## {heading}", summary(settings))
        yield table(("Key", "Values", "Meaning"), key_rows(settings))


def pages() -> dict[Path, str]:
    parts = {"commands.md": commands_page(), "config.md": config_page()}
    return {FOLDER / name: "\n\n".join(own) + "\n" for name, own in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
