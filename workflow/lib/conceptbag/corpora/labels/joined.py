"""Whether class names are really several labels joined, and by what."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable

_MOST_LOOKED_AT, _MOST_TRIED = 50_000, 12
_SELDOM_IN_NAMES = (";", "|", "\n", "\t", "#", "；", "、")
_USUAL = (*_SELDOM_IN_NAMES, ",")
_INSIDE_NAMES = ("_", "-", ":", ".", "'", "’")
_BETWEEN_WORDS = re.compile(r" (?:and|or|und|et|y|och) |[\W_]+")


def likely_separator(classes: Iterable[str], known: Container[str] = ()) -> str | None:
    """What joins parts that also stand alone or change places, as in "a", "a;b" and "b;c".

    The parts of "Cardiomyopathy, Dilated" and "Food/Fruit" do neither.
    """
    classes = dict.fromkeys(classes)
    names = _sample([name for name in classes if name not in known])

    def evidence(separator: str) -> int:
        joined = [parts for name in names if len(parts := _parts(name, separator)) > 1]
        free = {part for parts in joined for part in parts if part in classes or part in known}
        if separator in _INSIDE_NAMES:
            free = {part for part in free if not part.isdecimal()}
        else:
            free |= {part for part, own in _places(joined).items() if len(own) > 1}
        enough = any if separator in _SELDOM_IN_NAMES else all
        count = sum(enough(part in free for part in parts) for parts in joined)
        # Among many names that hold a comma or a blank, a few are bound to look joined.
        share = 0 if separator in _SELDOM_IN_NAMES else 0.25 if separator == "," else 0.5
        return count if count >= share * len(joined) else 0

    counts = {separator: evidence(separator) for separator in _candidates(names)}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def separator_of_many(labels: Collection[str]) -> str | None:
    """Surer, for a refusal: most labels hold it, and many of their parts change places."""
    sample, moved = _sample(list(labels)), {}
    for separator in _candidates(sample):
        cells = [_parts(label, separator) for label in sample]
        if separator in _INSIDE_NAMES or 2 * sum(len(parts) > 1 for parts in cells) < len(cells):
            continue
        # Words change places too, in names of several; so blanks must join URIs.
        places = [own for part, own in _places(cells).items() if separator != " " or ":" in part]
        repeats = sum(own.total() - 1 for own in places)
        moves = sum(own.total() - max(own.values()) for own in places)
        if repeats > 0.15 * sum(map(len, cells)) and moves > 0.2 * repeats:
            moved[separator] = moves
    return max(moved, key=moved.__getitem__, default=None)


def _sample(names: list[str]) -> list[str]:
    return names[:: 1 + len(names) // _MOST_LOOKED_AT]


def _parts(name: str, separator: str) -> list[str]:
    return [part for each in name.split(separator) if (part := each.strip())]


def _places(cells: list[list[str]]) -> dict[str, Counter[int]]:
    """How often each part is the first of its cell, the second, and so on."""
    places: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for parts in cells:
        for place, part in enumerate(parts):
            places[part][place] += 1
    return places


def _candidates(names: list[str]) -> list[str]:
    """What stands between the names' words. Of two that divide alike, the first is the plainer."""
    runs = Counter(run for name in names for run in set(_BETWEEN_WORDS.findall(name)))
    # `re` takes the vowel signs of Indic scripts for such.
    signs = [run for run, _ in runs.most_common() if unicodedata.category(run[0])[0] != "M"]
    usual = [each for each in _USUAL if any(each in run for run in runs)]
    common = signs[:_MOST_TRIED]
    bare = [run.strip() for run in common if run.strip() and not run.strip().isalpha()]
    return list(dict.fromkeys([*usual, *bare, *sorted(common, key=str.isspace)]))
