"""A column of dates as people and programs write them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_tz

from dateutil import parser

from conceptbag.corpora.labels.spellings import ERROR_VALUES
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.errors import InputError

_MISSING = {"", "-", "?", "na", "n/a", "nan", "nat", "none", "null", "unknown", "0000-00-00"}
_MISSING |= {value.lower() for value in ERROR_VALUES}
_THREE_NUMBERS = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d?)(?!\d)(.*)", re.DOTALL)
_IN_A_HEADER = re.compile(r"(\w+, *)?\d\d? +[A-Z]\w+ +\d+ +[\d:]++(?!.*[AP]\.?M\b)", re.IGNORECASE)
_TWO_DIGIT_YEAR_FROM = 1969  # as in POSIX
_NO_YEAR = datetime(4, 1, 1)
_UNIX, _EXCEL = datetime(1970, 1, 1), datetime(1899, 12, 30)
_LONGEST = 100  # characters


class _FixedCentury(parser.parserinfo):
    """dateutil would put a year of two digits within 50 years of today."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if year > 99 or century_specified:
            return year
        return _TWO_DIGIT_YEAR_FROM + (year - _TWO_DIGIT_YEAR_FROM) % 100


_FIXED_CENTURY = _FixedCentury()


def read_dates(
    texts: Iterable[str | None], order: str | None, source: str, order_key: str | None
) -> dict[str | None, datetime | None]:
    """Each text's time in UTC, or None if it is missing. A missing or unknown zone is UTC.

    `order` is dmy, mdy or ymd. Without it, the whole column must show how to read 03/04/2024.
    """
    dates: dict[str | None, datetime | None] = dict.fromkeys(texts)
    given = [text for text in dates if text and text.strip().lower() not in _MISSING]
    numbered = {text: found for text in given if (found := _THREE_NUMBERS.match(text.strip()))}
    order = order or _order(list(numbered.values()), source, order_key)
    for text in given:
        try:
            found = numbered.get(text)
            date = _parsed(f"{_day(found, order):%Y-%m-%d}{found[4]}" if found else text)
            dates[text] = date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
        except (ValueError, OverflowError):
            reading = f" in the order {order}" * (text in numbered)
            raise InputError(
                f'{source} has the date "{shortened(text)}", which cannot be read{reading}. '
                "Write it with its year, such as 2024-03-31 or 31 March 2024."
            ) from None
    return dates


def numbered_day(text: str) -> str | None:
    """The start of a date such as 03/04/2024 12:00, which only an order can make sense of."""
    found = _THREE_NUMBERS.match(text.strip())
    return found and found[0].removesuffix(found[4])


def shown_order(days: Iterable[str]) -> str | None:
    """The order of these numbered days, if just one fits. More days cannot show another."""
    readings = _readings(list(filter(None, map(_THREE_NUMBERS.match, days))))
    fitting = [order for order, own in readings.items() if None not in own]
    return fitting[0] if len(fitting) == 1 else None


def _readings(dates: Collection[re.Match[str]]) -> dict[str, list[datetime | None]]:
    orders = ["dmy", "mdy"]
    # A year takes fewer values than a day does.
    if len({date[1] for date in dates}) <= len({date[3] for date in dates}):
        orders.append("ymd")
    return {order: [_day_or_none(date, order) for date in dates] for order in orders}


def _order(dates: Collection[re.Match[str]], source: str, key: str | None) -> str:
    """The one order of day, month and year in which all of these are dates."""
    readings = _readings(dates)
    orders = list(readings)
    fitting = [order for order in orders if None not in readings[order]]
    if not fitting:
        first, second = (list(dates)[readings[order].index(None)] for order in orders[:2])
        if _day_or_none(first, "mdy") and _day_or_none(second, "dmy"):
            raise InputError(
                f'{source} has dates with the month first, such as "{shortened(first[0])}", and '
                f'with the day first, such as "{shortened(second[0])}". Write them all in one way.'
            )
        return min(orders, key=lambda order: readings[order].count(None))
    for date, *days in zip(dates, *(readings[order] for order in fitting), strict=True):
        if len(set(days)) > 1:
            meanings = " or ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days))
            advice = f"Set {key} to the order of day, month and year: {' or '.join(fitting)}"
            raise InputError(
                f'The dates of {source} are ambiguous: "{shortened(date[0])}" may be {meanings}. '
                f"{advice if key else 'Write them as 2024-03-31'}."
            )
    return fitting[0]


def _day(date: re.Match[str], order: str) -> datetime:
    parts = dict(zip(order, date.groups(), strict=False))
    if len(parts["y"]) == 1:
        raise ValueError("no year")
    return datetime(_FIXED_CENTURY.convertyear(int(parts["y"])), int(parts["m"]), int(parts["d"]))


def _day_or_none(date: re.Match[str], order: str) -> datetime | None:
    with suppress(ValueError):
        return _day(date, order)
    return None


def _parsed(text: str) -> datetime:
    text = text.strip()
    if len(text) > _LONGEST:
        raise ValueError("too long")
    if number := re.fullmatch(r"(\d+)([.,]\d+)?", text):
        return _from_number(number[1], float(text.replace(",", ".")))
    with suppress(ValueError):  # far quicker
        return datetime.fromisoformat(text)
    if _IN_A_HEADER.match(text) and (parts := parsedate_tz(text)):
        return datetime(*parts[:6]) - timedelta(seconds=parts[9] or 0)
    text = re.sub(r"(\d+)[年년] ?(\d+)[月월] ?(\d+)[日일]", r"\1-\2-\3 ", text)
    # Without `tzinfos`, a zone's name would be understood only on a machine in that zone.
    date = parser.parse(text, _FIXED_CENTURY, default=_NO_YEAR, tzinfos=lambda _, offset: offset)
    if date.year == _NO_YEAR.year:
        raise ValueError("no year")
    return date


def _from_number(digits: str, value: float) -> datetime:
    """A year with more digits after it, Excel's count of days, or a Unix time."""
    if form := {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 14: "%Y%m%d%H%M%S"}.get(len(digits)):
        if value.is_integer():
            return datetime.strptime(digits, form)
    elif len(digits) == 5:
        return _EXCEL + timedelta(days=value)
    elif len(digits) in (9, 10, 12, 13, 15, 16, 18, 19):  # in seconds, down to nanoseconds
        return _UNIX + timedelta(seconds=value / 1000 ** ((len(digits) - 9) // 3))
    raise ValueError("no date")
