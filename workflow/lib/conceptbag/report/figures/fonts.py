"""Class labels in any script. An SVG leaves fonts to its viewer, but a PNG needs them here."""

import re
from functools import cache
from unicodedata import east_asian_width

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font

_DEFAULT_FAMILY = "DejaVu Sans"
_REGULAR_WEIGHT = 400
_LABEL_CHARACTERS = 36
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def class_label(number: int, name: str) -> str:
    """The number is the class's on the page, and tells apart names that are cut alike."""
    name = _NOT_IN_XML.sub(" ", name)
    has_wide = any(east_asian_width(character) in ("W", "F") for character in name)
    room = _LABEL_CHARACTERS // 2 if has_wide else _LABEL_CHARACTERS
    cut = name if len(name) <= room else name[: room - 1] + "…"
    return f"{number}. {cut}"


def use_installed_fonts(figure: Figure) -> None:
    """What no installed font can draw becomes an ellipsis, beside the class's number."""
    for text in (text for axes in figure.axes for text in axes.texts):
        families = {character: _family_with(character) for character in text.get_text()}
        drawable = "".join(c if families[c] or c == "\n" else "…" for c in text.get_text())
        text.set_text(re.sub("…+", "…", drawable))
        text.set_fontfamily(
            list(dict.fromkeys([_DEFAULT_FAMILY, *filter(None, families.values())]))
        )


@cache
def _family_with(character: str) -> str | None:
    # The "Last Resort" font has a box for every character.
    fonts = [font for font in fontManager.ttflist if "Last Resort" not in font.name]
    fonts.sort(key=lambda f: (f.name != _DEFAULT_FAMILY, f.weight != _REGULAR_WEIGHT, f.name))
    return next((f.name for f in fonts if ord(character) in _characters(f.fname)), None)


@cache
def _characters(font_file: str) -> frozenset[int]:
    return frozenset(get_font(font_file).get_charmap())
