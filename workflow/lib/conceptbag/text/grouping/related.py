"""Groups of related texts, such as threads, to be kept on one side of every split.

A model that has seen one text of such a group finds the others easier than a new text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.text.grouping.passages import NEAR_COPY, Overlaps, Passages, words_in_batches
from conceptbag.text.tokenizer import normal_form

# What more texts have in common is how the corpus is written, and new texts will have it too.
_LARGEST_GROUP, _LARGEST_SHARE = 150, 0.2
_OF_A_CLASS, _THREAD_OF_A_CLASS = 1 / 8, 1 / 2
_ALWAYS_ALLOWED = 10  # texts of a group, however small their class
_LONG_STRETCH = 3  # passages
_MOST_WITH_A_RARE_WORD, _LEAST_RARE_WORDS = 10, 5
_LINKS_A_TEXT = 10
_LONGEST_SUBJECT = 300  # characters
# Re:, Fwd:, AW:, Re[2]: and their like.
_REPLY_MARKS = re.compile(r"(?:[^\W\d]{1,4}(?:\^?\d+|\[\d+\])? ?:\s*)+")

_Link = tuple[int, int, float]  # two sets of copies, and the largest group that they may make


class Related(NamedTuple):
    groups: Integers  # a number for each text
    passages: Passages


def find_related(texts: Sequence[str], copies: Integers, labels: Matrix) -> Related:
    """Joins sets of `copies` that are of one thread, or share passages or most rare words.

    `labels` is sparse. The closest pairs are joined first, and a pair with less in common may make
    only a smaller group. So a signature or a stock phrase cannot chain the threads together.
    """
    _, firsts, copy_of = np.unique(copies, return_index=True, return_inverse=True)
    largest = int(min(_LARGEST_GROUP, max(2, _LARGEST_SHARE * len(firsts))))
    distinct, sizes = dict(zip(texts, copy_of.tolist(), strict=True)), _class_sizes(labels[firsts])
    in_thread, room = (
        (share * sizes).clip(_ALWAYS_ALLOWED).clip(max=largest)
        for share in (_THREAD_OF_A_CLASS, _OF_A_CLASS)
    )
    words = list(words_in_batches(list(distinct)))
    passages, by_passages = Passages.of(words, largest)
    by_words = Passages.of(words, min(largest, _MOST_WITH_A_RARE_WORD), length=1)[1]
    close = chain(map(_sharing_passages, by_passages), map(_sharing_rare_words, by_words))
    links = _closest_first(close, np.array(list(distinct.values())), room)
    groups = _joined(chain(_thread_links(distinct, in_thread), links), len(firsts))
    return Related(groups[copy_of], passages)


def _thread_links(copy_of: dict[str, int], room: Floats) -> Iterator[_Link]:
    """Link the texts that have the same first line, if one of them marks it as a reply."""
    subjects, answered = [], set()
    for text in copy_of:
        line = normal_form(text[:_LONGEST_SUBJECT].lstrip().partition("\n")[0])
        marks = _REPLY_MARKS.match(line)
        subjects.append(" ".join(line[marks.end() if marks else 0 :].split()))
        if marks and subjects[-1]:
            answered.add(subjects[-1])
    posts = defaultdict(set)
    for subject, copy in zip(subjects, copy_of.values(), strict=True):
        if subject in answered:
            posts[subject].add(copy)
    for first, *others in map(sorted, posts.values()):
        yield from ((first, other, room[first]) for other in others if len(others) < room[first])


def _sharing_passages(pairs: Overlaps) -> Overlaps:
    """The pairs that share a long stretch, or of which one text holds all of the other."""
    return pairs.where((pairs.passages >= _LONG_STRETCH) | np.isclose(pairs.shares, 1))


def _sharing_rare_words(pairs: Overlaps) -> Overlaps:
    """The pairs that share most of their rare words, as a copy with many small edits does."""
    return pairs.where((pairs.shares >= NEAR_COPY) & (pairs.passages >= _LEAST_RARE_WORDS))


def _closest_first(batches: Iterable[Overlaps], copy_of: Integers, room: Floats) -> Iterator[_Link]:
    """Links from each text to its closest few, with the closest pairs first."""
    kept = []
    for pairs in batches:
        pairs = pairs.where(copy_of[pairs.texts] != copy_of[pairs.known])
        pairs = pairs.where(np.lexsort((-pairs.shares, pairs.texts)))
        turns = np.arange(len(pairs.texts)) - np.searchsorted(pairs.texts, pairs.texts)
        kept.append(pairs.where(turns < _LINKS_A_TEXT))
    pairs = Overlaps(*map(np.concatenate, zip(*kept, strict=True)))
    pairs = pairs.where(np.argsort(-pairs.shares, kind="stable"))
    first, second = copy_of[pairs.texts], copy_of[pairs.known]
    largest = np.minimum.reduce([room[first], room[second], _LARGEST_GROUP * pairs.shares])
    return zip(first.tolist(), second.tolist(), largest.tolist(), strict=True)


def _class_sizes(labels: Matrix) -> Integers:
    """The size of each text's largest class. The texts with no label count as one class."""
    lacks_labels = np.diff(labels.indptr) == 0
    sizes = lacks_labels * lacks_labels.sum()
    np.maximum.at(sizes, row_numbers(labels), labels.sum(axis=0)[labels.indices])
    return sizes


def _joined(links: Iterable[_Link], count: int) -> Integers:
    """Follow the links by union-find, and number the group of each set of copies."""
    parents, sizes = list(range(count)), [1] * count

    def root(own: int) -> int:
        while parents[own] != own:
            parents[own] = own = parents[parents[own]]
        return own

    for first, second, largest in links:
        first, second = sorted((root(first), root(second)))
        if first != second and sizes[first] + sizes[second] <= largest:
            parents[second] = first
            sizes[first] += sizes[second]
    return np.unique(list(map(root, range(count))), return_inverse=True)[1]
