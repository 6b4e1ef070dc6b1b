"""One class in several spellings, and the values that stand for no label."""

import re
import unicodedata
from decimal import Decimal

_UNSEEN = "\x00-\x08\x0e-\x1f\x7f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
_UNSEEN += "\u3164\ufeff"
# These shape Persian words and emoji, so a name keeps them, but they tell no classes apart.
_SHAPING = "\u200c\u200d\ufe0e\ufe0f"
_WITHOUT_EFFECT = re.compile(f"[{_UNSEEN}]|^[\u200c\u200d]+|[\u200c\u200d]+$")
_INVISIBLE = re.compile(f"[{_UNSEEN}{_SHAPING}]")
_NUMBER = re.compile(r"[+-]?\d{1,40}([.,]\d{1,40})?([eE][+-]?\d{1,3})?")
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")

# Excel's in its commonest languages, Google Sheets', LibreOffice's, and Postgres's null.
ERROR_VALUES = frozenset(
    r"""#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #BUSY!
    #CONNECT! #UNKNOWN! #GETTING_DATA #ERROR! #NV #BEZUG! #WERT! #ZAHL! #NOM? #VALEUR! #NOMBRE!
    #N/D #¡REF! #¡VALOR! #¡DIV/0! #¿NOMBRE? #VALOR! #NOME? #RIF! #VALORE! #N/B #VERW! #WAARDE!
    #NAAM? #SAKNAS! #PUUTTUU! #I/T #Н/Д #ССЫЛКА! #ЗНАЧ! #ИМЯ? \N""".split()  # noqa: SIM905
) | {f"Err:{number}" for number in range(501, 541)}


def visible(label: str) -> str:
    """With no outer blanks or characters that cannot be seen, and with accents composed."""
    if label.isascii() and label.isprintable():
        return label.strip()
    return unicodedata.normalize("NFC", _WITHOUT_EFFECT.sub("", label.strip()).strip())


def look(label: str) -> str:
    """The same for labels that look the same."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", label)).split())


def spelling_key(label: str) -> str:
    """The same for 1 and 1.0, and for a and [a]. 007 is not 7, and 1.10 is not 1.1."""
    key = look(label)
    key = key.replace("\u2212", "-")  # the typeset minus
    if key.startswith("[") and key.endswith("]"):
        key = key[1:-1]
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(key)) else key


def typed_key(label: str) -> str:
    """Looser still. A spreadsheet changes letter case, as in TRUE, and the spelling of numbers."""
    return as_number(" ".join(look(label).replace("_", " ").split()).casefold())


def as_number(text: str) -> str:
    """One spelling for 007, 7 and 7.0. Any other text stays."""
    if not _NUMBER.fullmatch(text):
        return text
    digits = f"{Decimal(text.replace(',', '.')):f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits
