"""A list of classes as a person writes one: a name a line, and any description after it."""

import re
from collections.abc import Iterable, Sequence

from conceptbag.corpora.vocabularies.entry import Entry, Name, tidy

# What a list or its one column may be headed.
HEADINGS = re.compile(
    r"((class|category|label|topic) )?names?|class(es)?|categor(y|ies)|(label|topic|intent|tag)s?",
    re.IGNORECASE,
)

_BULLET = re.compile(r"^([-*•–+]|\d{1,3}[.)])\s+")
_DESCRIPTION = re.compile(r":\s+|:$|\s+(?:[-–=]|--)\s+|\s*—\s*|：|\t+")
_IN_BRACKETS = re.compile(r"(.+?)\s+\((.*,.*)\)")
_CELLS = re.compile(r"\t|[,;|](?! )")
_NO_CELLS = re.compile(r'"[^"]*"|(: | - )[^\t]*')  # a quotation, or a description
_URI = re.compile(r"<.+>|\w+://")


def is_list(lines: Sequence[str], is_csv: bool) -> bool:
    """Whether a file's first lines that are not empty are names, rather than rows of a table."""
    unquoted = (_NO_CELLS.sub("", line) for line in lines)
    rows = sum(bool(_CELLS.search(line)) or (is_csv and "," in line) for line in unquoted)
    is_one_row = len(lines) == 1 and "\t" not in lines[0]
    return not any(map(_URI.match, lines)) and (is_one_row or 2 * rows < len(lines))


def read(lines: Iterable[str]) -> list[Entry]:
    """Each class's name is its id. A comment is left out, as is a heading above the list."""
    kept = [line for line in map(str.strip, lines) if re.search(r"\w", line) and line[:2] != "# "]
    if len(kept) == 1:
        kept = re.split("[,;]", kept[0])
    if kept and HEADINGS.fullmatch(kept[0].strip('":')):
        kept = kept[1:]
    pairs = list(map(_name_and_description, kept))
    # Lines such as "Cards: lost" and "Cards: stolen" are two names, and describe nothing.
    are_whole = len({name for name, _ in pairs}) < len(set(pairs))
    found = {_plain(line): "" for line in kept} if are_whole else dict(pairs)
    return [
        Entry(name, [Name(name)], descriptions=[Name(text)] * bool(text))
        for name, text in found.items()
        if name
    ]


def _plain(line: str) -> str:
    """Without a bullet, quotes, Markdown's emphasis or a closing comma."""
    return tidy(_BULLET.sub("", line.strip()).replace("**", "").rstrip(",;").strip('"`'))


def _name_and_description(line: str) -> tuple[str, str]:
    name, *rest = _DESCRIPTION.split(_BULLET.sub("", line.strip()).replace("**", ""), maxsplit=1)
    if not rest and (match := _IN_BRACKETS.fullmatch(name)):
        name, rest = match[1], [match[2]]
    return _plain(name), _plain("".join(rest))
