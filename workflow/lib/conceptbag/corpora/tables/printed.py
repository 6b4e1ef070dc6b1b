"""A collection that Python, NumPy, JSON, R, Postgres or Spark has printed into a cell."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

_DEEPEST = 20
_BARE_KINDS = ("WrappedArray", "ArraySeq", "ArrayBuffer")  # Spark's, whose texts have no quotes
_KINDS = "|".join(
    [
        r"(?:np\.|numpy\.)(?:array|str_|bool_|u?int\d*|float\d*)",
        "array|ARRAY|tensor|list|set|frozenset|c",
        *_BARE_KINDS,
    ]
)
_OPENING = rf"(?:{_KINDS})?[\[({{]"
_ATOM = r"(?:-?\d+(?:\.\d*)?L?|(?i:true|false)|None|nan|null|NULL|\.\.\.)"
_TOKEN = re.compile(
    rf"""\s*+(?:
      [ub]?(?P<quoted>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(?P<key>\s*:)?
    | (?P<opening>{_OPENING}) | (?P<closing>[\])}}]) | (?P<comma>,)
    | (?P<atom>{_ATOM})(?=\s*+[,\])}}]|\s++(?:['"]|{_ATOM}[\s\])}}]))
    | (?P<bare>(?:[^\[\](){{}},]|\([^()]*+\))++)
    | (?P<stray>.))""",
    re.VERBOSE | re.DOTALL,
)
_START = re.compile(_OPENING)
_SURE_START = re.compile(r"""[\[{]+\s*['"]""")
_EMPTY_IN_R = re.compile(r"(character|integer|numeric|logical)\(0\)")
_UNBRACKETED_MARKS = re.compile(r"[01](?:[ ,;|]++[01]){2,}+")
_CLOSING = {"[": "]", "(": ")", "{": "}"}


class BrokenCollectionError(ValueError):
    """The text is plainly meant as a collection, and cannot be read as one."""


class _PlainTextError(ValueError):
    """The text only has brackets, as "(none)" and "[old] billing" do."""


def printed_value(text: str) -> Any:
    """The list or dict that a text spells, or else the text."""
    if not _START.match(text):
        if _UNBRACKETED_MARKS.fullmatch(text):
            return re.findall("[01]", text)
        return [] if _EMPTY_IN_R.fullmatch(text) else text
    tokens = _TOKEN.finditer(text)
    try:
        value = _collection(next(tokens)["opening"], tokens, 1)
        if next(tokens, None):
            raise _PlainTextError
    except _PlainTextError:
        if _SURE_START.match(text):
            raise BrokenCollectionError from None
        return text
    return value


def _collection(opening: str, tokens: Iterator[re.Match[str]], depth: int) -> Any:
    if depth > _DEEPEST:
        raise BrokenCollectionError
    kind, bracket = opening[:-1], opening[-1]
    items: list[Any] = []
    keys: list[str] = []
    has_comma = False
    for token in tokens:
        what = token.lastgroup
        if what in ("quoted", "key"):
            (items if what == "quoted" else keys).append(_unquoted(token["quoted"]))
        elif what == "comma":
            has_comma = True
        elif what == "atom":
            items.append(_atom(token["atom"]))
        elif what == "opening":
            items.append(_collection(token["opening"], tokens, depth + 1))
        elif what == "closing" and token["closing"] == _CLOSING[bracket]:
            break
        elif what == "bare" and kind and token["bare"].startswith("dtype="):
            continue
        elif what == "bare" and (bracket != "(" or kind in _BARE_KINDS):
            items.append(token["bare"].strip())
        else:
            raise _PlainTextError
    else:
        raise _PlainTextError
    if (opening == "(" and items and not has_comma) or (keys and len(keys) != len(items)):
        raise _PlainTextError
    if keys:
        return dict(zip(keys, items, strict=True))
    is_wrapper = kind and len(items) == 1 and (isinstance(items[0], list) or "." in kind)
    return items[0] if is_wrapper else items


def _unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        text = json.loads(quoted) if quoted[0] == '"' else ast.literal_eval(quoted)
        text.encode()  # which half of a surrogate pair fails
    except (ValueError, SyntaxError):
        raise _PlainTextError from None
    return str(text)


def _atom(word: str) -> str | None:
    if word == "...":  # NumPy leaves out the middle of a long array.
        raise BrokenCollectionError
    if word in ("None", "nan", "null", "NULL"):
        return None
    return word if word[0].isalpha() else re.sub(r"\.0*$|L$", "", word)
