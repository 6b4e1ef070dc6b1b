"""Replace long numbers and addresses by a word for their kind, before they can become terms.

A hash does not hide them, since anyone can try all numbers of one length against it. Saved models
depend on these patterns, so a change to them needs another format version.

Every pattern takes linear time: a try either ends within a few characters, or starts only at the
beginning of a run and never gives back what it has read.
"""

import re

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
_HAS_LONG_NUMBER = re.compile(_DIGITS)
_LONG_NUMBER = re.compile(rf"{_IBAN}(?:{_GAP}\d)*+|\(?\+?\(?{_DIGITS}", re.IGNORECASE)
_YEAR_OR_DECIMAL = r"(?:\d{1,6}\.\d\d?|(?:1[5-9]|20)\d\d)(?![\d.])"
_YEARS_OR_DECIMALS = re.compile(rf"\(?\+?(?:{_YEAR_OR_DECIMAL}{_GAP})++")
_AMOUNT = re.compile(r"(?:[1-9]\d*+|[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})++)(?:\.\d\d?)?")
_CURRENCY_BEFORE = regex.compile(r"(?<=(?<!\d\s?)\p{Sc}\s?)")
_CURRENCY_AFTER = regex.compile(r"(?:,\d\d)?\s?\p{Sc}(?!\s?\d)")

# In a script with no blanks, the sentence goes on right after an address.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_LABEL, _MAILBOX = rf"[{_LETTER}\-]", rf"[{_LETTER}\-.+%'=!]"
_PATH = rf"[^\s<>\"，。、{_UNSPACED}]"
# Endings that make a host's name on their own. "it" or "in" may be a word after a full stop.
_ENDINGS = "com|org|(?-i:net)|edu|gov|mil|info|biz|io|eu|uk|de|fr|nl|ch|ru|cn|jp|br|au|ca|fi|pl"
_ADDRESS = regex.compile(
    rf"""(?<![a-z0-9])(?:
      (?P<email>(?<!{_MAILBOX}){_MAILBOX}++[@＠]{_LABEL}++(?:[.．]{_LABEL}++)*+)
      | (?:
        (?:[a-z]++://|www\.(?=\w))[^\s<>"]{_PATH}*+
        # A host alone, or with a path.
        | (?<!{_LABEL}\.?)(?:{_LABEL}++\.(?={_LABEL}))++
          (?:(?:{_ENDINGS})(?!{_LETTER})|[a-z]{{2,6}}+(?=/\w))
        # IP version 4, and then version 6 or a network card's address.
        | (?<!\d\.?)\d{{1,3}}+(?:\.\d{{1,3}}+){{3}}(?!\.?\d)
        | (?<!{_LETTER}|:)(?=[a-f:]{{0,20}}\d)(?=[\da-f:]{{0,35}}::|(?:[\da-f]{{1,4}}:){{5}})
          [\da-f]{{0,4}}+(?::[\da-f]{{0,4}}+){{2,8}}+(?:\.\d++)*+(?!{_LETTER})
      ) (?::\d++)?+ (?:[/?\#](?=\w){_PATH}*+)?+
    )""",
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
# The pattern above is slow, so it reads only the runs between blanks that have one of these.
_SIGN_OF_ADDRESS = re.compile(r"(?:@|＠|\.[^\W\d]{2}|\.\d{1,3}\.\d|:[/:]|:\w{1,4}:)\S*+")
_CLOSING_MARKS = ".,;:!?)]}'"


def masked(text: str) -> str:
    """With a word in place of each long number, e-mail address, and web or IP address.

    Years, prices and numbers of under seven digits stay. A web address loses its host too, which
    may name a person.
    """
    text = _without_addresses(text)
    return _LONG_NUMBER.sub(_for_number, text) if _HAS_LONG_NUMBER.search(text) else text


def _without_addresses(text: str) -> str:
    parts, done = [], 0
    for sign in _SIGN_OF_ADDRESS.finditer(text):
        start = max(done, *(text.rfind(blank, done, sign.start()) for blank in " \n"))
        parts += [text[done:start], _ADDRESS.sub(_for_address, text[start : sign.end()])]
        done = sign.end()
    return "".join(parts) + text[done:]


def _for_address(found: regex.Match[str]) -> str:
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
