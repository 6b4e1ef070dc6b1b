"""Groups of related texts, such as threads, to be kept on one side of every split.

A model that has seen one text of such a group finds the others easier than a new text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from conceptbag.matrices import Integers, Matrix
from conceptbag.shortlists import row_numbers
from conceptbag.text.passages import NEAR_COPY, Overlaps, Passages
from conceptbag.text.tokenizer import normal_form

# What more texts have in common is how the corpus is written, and new texts will have it too.
_LARGEST_GROUP, _LARGEST_SHARE = 150, 0.2
_ALWAYS_ALLOWED = 10  # texts of a group, however small their class
_LONG_STRETCH = 3  # passages
_LINKS_A_TEXT = 10
_LONGEST_SUBJECT = 300  # characters
# Re:, Fwd:, AW:, Re[2]: and their like.
_REPLY_MARKS = re.compile(r"(?:[^\W\d]{1,4}(?:\^?\d+|\[\d+\])? ?:\s*)+")

_Link = tuple[int, int, float]  # two sets of copies, and the share that they have in common


class Related(NamedTuple):
    groups: Integers  # a number for each text
    passages: Passages


def find_related(texts: Sequence[str], copies: Integers, labels: Matrix) -> Related:
    """Joins sets of `copies` that are of one thread, or share passages. `labels` is sparse.

    The closest pairs are joined first, and a pair with less in common may make only a smaller
    group. So a signature or a stock phrase cannot chain the threads together.
    """
    _, firsts, copy_of = np.unique(copies, return_index=True, return_inverse=True)
    largest = int(min(_LARGEST_GROUP, max(2, _LARGEST_SHARE * len(firsts))))
    distinct = dict(zip(texts, copy_of.tolist(), strict=True))
    passages, overlaps = Passages.of(list(distinct), largest)
    shared = _passage_links(overlaps, np.array(list(distinct.values())))
    room = _half_of_class(labels[firsts]).clip(_ALWAYS_ALLOWED).clip(max=largest)
    groups = _joined(chain(_thread_links(distinct, largest), shared), room.tolist())
    return Related(groups[copy_of], passages)


def _thread_links(copy_of: dict[str, int], largest: int) -> Iterator[_Link]:
    """A thread is the texts with one first line, if one of them marks it as a reply."""
    posts, answered = defaultdict(set), set()
    for text, copy in copy_of.items():
        line = normal_form(text[:_LONGEST_SUBJECT].lstrip().partition("\n")[0])
        marks = _REPLY_MARKS.match(line)
        if subject := " ".join(line[marks.end() if marks else 0 :].split()):
            posts[subject].add(copy)
            answered.update([subject] if marks else [])
    for first, *others in (sorted(own) for subject, own in posts.items() if subject in answered):
        yield from ((first, other, 1.0) for other in others if len(others) < largest)


def _passage_links(batches: Iterable[Overlaps], copy_of: Integers) -> Iterator[_Link]:
    """Each text's closest few, and of all those the closest first."""
    kept = []
    for texts, known, passages, shares in batches:
        is_close = (shares >= np.where(passages > 1, NEAR_COPY, 1)) | (passages >= _LONG_STRETCH)
        close = np.flatnonzero(is_close & (copy_of[texts] != copy_of[known]))
        close = close[np.lexsort((-shares[close], texts[close]))]
        turns = np.arange(len(close)) - np.searchsorted(texts[close], texts[close])
        close = close[turns < _LINKS_A_TEXT]
        kept.append((copy_of[texts[close]], copy_of[known[close]], shares[close]))
    columns = list(map(np.concatenate, zip(*kept, strict=True)))
    order = np.argsort(-columns[-1], kind="stable")
    return zip(*(column[order].tolist() for column in columns), strict=True)


def _half_of_class(labels: Matrix) -> Integers:
    """For each text, of its largest. A class in one fold could be neither learned nor tested."""
    lacks_labels = np.diff(labels.indptr) == 0
    sizes = lacks_labels * lacks_labels.sum()
    np.maximum.at(sizes, row_numbers(labels), labels.sum(axis=0)[labels.indices])
    return sizes // 2


def _joined(links: Iterable[_Link], room: list[int]) -> Integers:
    """Each text's group. `room` is the size of the largest group that the text may be in."""
    parents, sizes = list(range(len(room))), [1] * len(room)

    def root(text: int) -> int:
        while parents[text] != text:
            parents[text] = text = parents[parents[text]]
        return text

    for first, second, share in links:
        first, second = sorted((root(first), root(second)))
        size, allowed = sizes[first] + sizes[second], min(room[first], room[second])
        if first != second and size <= min(allowed, _LARGEST_GROUP * share):
            parents[second], sizes[first], room[first] = first, size, allowed
    return np.unique(list(map(root, range(len(room)))), return_inverse=True)[1]
