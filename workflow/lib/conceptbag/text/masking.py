"""Replace long numbers and addresses by a word for their kind, before they can become terms.

A hash does not hide them, since anyone can try all numbers of one length against it. Saved models
depend on these patterns, so a change to them needs another format version.

Every pattern takes linear time: a try either ends within a few characters, or starts only at the
beginning of a run and never gives back what it has read.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import regex

NUMBER, EMAIL, WEB_ADDRESS = "longnumber", "emailaddress", "webaddress"

_LEAST_DIGITS = 7  # as in a local phone number
_MOST_PRICE_DIGITS = 11

# With the invisible characters that the tokenizer drops. A line break ends a number.
_BLANK = r"[ \t\xa0\xad\u2000-\u200f\u202a-\u202f\u2060\u3000\ufeff]"
_DASH = r"[-\u2010-\u2015\u2212\uff0d\u30fc]"
_GAP = rf"(?:[./\uff0e]|\)?+{_BLANK}{{0,2}}+{_DASH}?+{_BLANK}{{0,2}}+\(?+)"
_DIGITS = rf"\d(?:{_GAP}\d){{{_LEAST_DIGITS - 1},}}+"
_IBAN = r"(?<![a-z\d])[a-z]{2}\d\d ?[a-z\d]{4}(?: ?(?=[a-z]{0,3}\d)[a-z\d]{1,4}+){2,7}+"
_LONG_NUMBER = re.compile(rf"{_IBAN}(?:{_GAP}\d)*+|\(?\+?\(?{_DIGITS}", re.IGNORECASE)
_YEAR_OR_DECIMAL = r"(?:\d{1,6}\.\d\d?|(?:1[5-9]|20)\d\d)(?![\d.])"
_YEARS_OR_DECIMALS = re.compile(rf"\(?\+?(?:{_YEAR_OR_DECIMAL}{_GAP})++")
_AMOUNT = re.compile(r"(?:[1-9]\d*+|[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})++)(?:\.\d\d?)?")
_CURRENCY_BEFORE = regex.compile(r"(?<=(?<!\d\s?)\p{Sc}\s?)")
_CURRENCY_AFTER = regex.compile(r"(?:,\d\d)?\s?\p{Sc}(?!\s?\d)")

# Of the scripts with blanks. In Chinese or Thai, the sentence goes on right after an address.
_LETTERS = r"\dA-Za-z_\xc0-\u0dff\u10a0-\u10ff\u1e00-\u1fff\uff21-\uff3a\uff41-\uff5a"
_LABEL, _MAILBOX = rf"[{_LETTERS}-]", rf"[{_LETTERS}.+%'’=!-]"
_PATH = rf"[{_LETTERS}!#-;=?-~]"
# Endings that make a host's name on their own. "it" or "in" may be a word after a full stop.
_ENDINGS = "net|(?i:com|org|edu|gov|mil|info|biz|io|eu|uk|de|fr|nl|ch|ru|cn|jp|br|au|ca|fi|pl)"
_HOST_END = rf"(?:(?:{_ENDINGS})(?![{_LETTERS}])|[a-z]{{2,6}}+(?=/\w))"
_EMAIL = rf"(?<!{_MAILBOX}){_MAILBOX}++[@＠]{_LABEL}++(?:[.．]{_LABEL}++)*+"
_HOSTS = (
    rf"(?:[A-Za-z]++://|(?i:www)\.(?=\w))[^\s<>\"]{_PATH}*+",
    rf"(?<!{_LABEL})(?<!{_LABEL}\.)(?:{_LABEL}++\.(?={_LABEL}))++{_HOST_END}",
    r"(?<!\d)(?<!\d\.)\d{1,3}+(?:\.\d{1,3}+){3}(?!\.?\d)",  # IP version 4
    # IP version 6, or a network card's address.
    r"(?<!:)(?i:(?=[a-f:]{0,20}\d)(?=[\da-f:]{0,35}::|(?:[\da-f]{1,4}:){5})"
    r"[\da-f]{0,4}+(?::[\da-f]{0,4}+){2,8}+(?:\.\d++)*+(?![\da-z]))",
)
_PORT_AND_PATH = rf"(?::\d++)?+(?:[/?#](?=\w){_PATH}*+)?+"
_ADDRESS = re.compile(
    rf"(?<![A-Za-z0-9])(?:(?P<email>{_EMAIL})|(?:{'|'.join(_HOSTS)}){_PORT_AND_PATH})"
)
_DOT = rf"\.(?=\w)(?:{_HOST_END}|(?<=[wW]{{3}}\.)|\d{{1,3}}\.\d)"
_COLON = r":(?://|:|\w{1,4}:)"
_PLACE_TO_CUT = re.compile(r"\n|[a-z]{5} ")  # no number or address goes on after these
_SIGN_OF_ADDRESS = re.compile(rf"(?:@\w|＠|{_DOT}|{_COLON})\S*+")
_SIGN_OF_NUMBER = re.compile(rf"{_DIGITS}.*?(?:{_PLACE_TO_CUT.pattern}|\Z)")
_BEFORE_ADDRESS = regex.compile(r"(?r)[\n ]")  # these two search backwards
_BEFORE_NUMBER = regex.compile(f"(?r){_PLACE_TO_CUT.pattern}")
# Most texts have no sign at all. These tell so ten times as fast, as does a search for digits in
# the text's bytes, with the gaps taken out and every byte outside ASCII taken for a digit.
_HINT_AT_DOT, _HINT_AT_COLON = re.compile(_DOT), re.compile(_COLON)
_AS_DIGITS = bytes.maketrans(b"123456789" + bytes(range(128, 256)), b"0" * (9 + 128))
_GAPS = b" \t./-()"
_CLOSING_MARKS = ".,;:!?)]}'"


def masked(text: str) -> str:
    """The text with a word in place of each long number, e-mail address, and web or IP address.

    Years, prices and numbers of under seven digits stay. A web address loses its host too, which
    may name a person.
    """
    if "@" in text or "＠" in text or _HINT_AT_DOT.search(text) or _HINT_AT_COLON.search(text):
        text = _replaced(text, _SIGN_OF_ADDRESS, _BEFORE_ADDRESS, _without_addresses)
    if b"0" * _LEAST_DIGITS in text.encode(errors="surrogatepass").translate(_AS_DIGITS, _GAPS):
        text = _replaced(text, _SIGN_OF_NUMBER, _BEFORE_NUMBER, _without_numbers)
    return text


def masked_opening(text: str, characters: int) -> str:
    """The first so many characters of the masked text, without reading all of a long one."""
    cut = _PLACE_TO_CUT.search(text, characters + characters // 4)
    opening = masked(text[: cut.end()] if cut else text)
    return (masked(text) if cut and len(opening) < characters else opening)[:characters]


def _replaced(text: str, signs: re.Pattern[str], breaks: Any, replace: Callable[[str], str]) -> str:
    """Apply the slow `replace` only from the break before each of the `signs` to its end."""
    parts, done = [], 0
    while sign := signs.search(text, done):
        before = breaks.search(text, done, sign.start())
        start = before.end() - 1 if before else done
        parts += [text[done:start], replace(text[start : sign.end()])]
        done = sign.end()
    return "".join(parts) + text[done:] if parts else text


def _for_address(found: re.Match[str]) -> str:
    closing = found[0][len(found[0].rstrip(_CLOSING_MARKS)) :]
    return f" {EMAIL if found['email'] else WEB_ADDRESS} {closing}"


def _for_number(found: re.Match[str]) -> str:
    number, digits = found[0], sum(map(str.isdecimal, found[0]))
    is_price = (
        digits <= _MOST_PRICE_DIGITS
        and _AMOUNT.fullmatch(number)
        and (
            _CURRENCY_BEFORE.match(found.string, found.start())
            or _CURRENCY_AFTER.match(found.string, found.end())
        )
    )
    stays = digits < _LEAST_DIGITS or is_price or _YEARS_OR_DECIMALS.fullmatch(number)
    return number if stays else f" {NUMBER} "


_without_addresses = partial(_ADDRESS.sub, _for_address)
_without_numbers = partial(_LONG_NUMBER.sub, _for_number)
