"""How far the work has come: the counts for a PRISMA diagram, and the curve of what was found."""

from typing import Any

from conceptbag.corpora.decisions.pile import Pile
from conceptbag.serve.labelling.refitting import Refitter

_MOST_CLASSES = 200
_MOST_POINTS = 300


def progress(pile: Pile, refitter: Refitter) -> dict[str, Any]:
    sizes = [pair for pair in pile.counts.most_common(_MOST_CLASSES) if pair[1]]
    return {
        "texts": len(pile),
        "read": len(pile) - pile.labels.count(None),
        "skipped": len(pile.skipped()),
        "gone": pile.gone,
        "found": pile.counts[pile.find] if pile.find else len(+pile.counts),
        "sizes": sizes,
        "counts": list(record_counts(pile).items()),
        "curve": _curve(pile),
        "advice": refitter.latest.advice,
        "may_stop": refitter.latest.may_stop,
        "is_refitting": refitter.is_behind,
    }


def record_counts(pile: Pile) -> dict[str, int]:
    """With a class to find, these are the boxes of a PRISMA diagram up to the full texts."""
    unread = pile.labels.count(None)
    read = len(pile) - unread
    counts = {"identified": pile.identified, "duplicates removed": pile.duplicates}
    counts |= {"removed for having no text": pile.empty} if pile.empty else {}
    if pile.find:
        included = pile.counts[pile.find]
        counts |= {"screened": read, "excluded": read - included, "included": included}
    else:
        counts["labelled"] = read
    return counts | {"not read": unread}


def _curve(pile: Pile) -> list[tuple[int, int]]:
    """Texts read on the page, against those of the class to find, or against the classes seen."""
    found, classes, points = 0, set[str](), [(0, 0)]
    for read, row in enumerate(pile.order(), 1):
        found += pile.find in (pile.labels[row] or ())
        classes.update(pile.labels[row] or ())
        points.append((read, found if pile.find else len(classes)))
    return [*points[: -1 : 1 + len(points) // _MOST_POINTS], points[-1]]
