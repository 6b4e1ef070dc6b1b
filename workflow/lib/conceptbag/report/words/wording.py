"""Numbers and users' words as they stand in a sentence, on a page or a terminal."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.reader_input import listing

MEASURE_TITLES = {
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "micro_precision": "Precision",
    "micro_recall": "Recall",
    "accuracy": "Accuracy",
    "micro_f1_all_classes": "Micro-F1",
    "p_at_1": "P@1",
    "p_at_5": "P@5",
    "ndcg_at_5": "nDCG@5",
    "f1_at_5": "F1@5",
}


def figure(value: float, form: str = ".3f") -> str:
    return "–" if math.isnan(value) else format(value, form).replace("-", "−")


def signed(value: float) -> str:
    return figure(value, "+z.3f")


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else figure(p)


def of_100(share: float) -> str:
    """A share as a count out of 100. Rounding never makes it 100, or 0."""
    if 0 < share <= 0.005:
        return "fewer than 1"
    return "more than 99" if 0.995 <= share < 1 else figure(100 * share, ".0f")


def percent(share: float) -> str:
    if math.isnan(share):
        return "–"
    return of_100(share).replace("fewer than ", "<").replace("more than ", ">") + "%"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take as a command."""
    return "".join(each for each in one_line(text) if unicodedata.category(each) != "Cc")


def some(names: Iterable[str], most: int = 5, separator: str = "; ") -> str:
    """The first of some users' words, each cut short, and how many more there are."""
    return listing(map(printable, names), separator, most)


def class_name(label: str, names: Mapping[str, str]) -> str:
    """A class by its name in the vocabulary, if it has one, cut to a length that fits a line."""
    return some([names.get(label, label)])


def first_few(items: Sequence[str], most: int = 5) -> str:
    """The first items, and how many more there are. Unlike `some`, it cuts no item short."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest
