"""Which classes were merged, split or renamed, between a file's labels and some models'.

Where one side has a class that another lacks, that class is either *linked* to a class of the
other side, or is new or dropped. Every ordered pair of sides is asked in the same way, and no
side's score is looked at, so the result does not depend on which model is the rival.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.arrays.shortlists import keeping, marking, row_numbers, values_at
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.models.model import Model
from conceptbag.models.origin import text_hashes

_LEAST_TEXTS = 5
_NEARLY_ALL, _SOME = 0.8, 0.2
_OF_USUAL_AGREEMENT = 0.6
_LOG_ODDS = 3  # by which the class sizes must favour one reading: 20 to 1


class Evidence(IntEnum):
    """The strongest is last."""

    UNSURE = 0
    ANSWERS = 1
    SIZES = 2
    SAME_TEXTS = 3


class Link(NamedTuple):
    lacked: int  # the column of a class that one side lacks
    instead: int  # that of the class that this side has for its texts
    evidence: Evidence


class Side(NamedTuple):
    """The file or a model. Every array has a column for each class of any side."""

    has: Booleans
    answers: Matrix  # for the file's documents
    confident: Matrix  # those answers that score as high as a model's answers mostly do
    sizes: Integers | None  # labelled texts of each class
    hashes: NDArray[np.uint64]  # of the texts whose labels it is known to have been given
    labels: Matrix  # of those texts

    @classmethod
    def of_file(cls, truth: Truth, texts: Sequence[str]) -> Self:
        labels = truth.labels
        return cls(truth.is_scored, labels, labels, labels.sum(axis=0), text_hashes(texts), labels)

    @classmethod
    def of_model(cls, model: Model, result: HeldOut, columns: Integers) -> Self:
        answers, width = result.tuned_decisions, len(result.truth.classes)
        floors = np.full(width, -np.inf)
        hashes, labels = np.zeros(0, np.uint64), answers[:0]
        if held_out := model.held_out:
            floors[columns] = _lower_quartiles(held_out.scores, model.rule(held_out.scores))
            if model.origin:
                hashes = model.origin.text_hashes[held_out.rows]
                labels = placed(csr_array(held_out.labels, dtype=bool), columns, width)
        confident = marking(answers, result.scores_at(answers) >= floors[answers.indices])
        sizes = result.truth.examples if model.origin else None
        return cls(np.isin(np.arange(width), columns), answers, confident, sizes, hashes, labels)


def _lower_quartiles(scores: Matrix, decisions: Matrix) -> Floats:
    """For each class, of its scores where it was given; minus infinity if it never was."""
    given = csr_array(decisions, dtype=bool)
    values, counts = values_at(scores, given), given.sum(axis=0)
    ordered = np.append(values[np.lexsort((values, given.indices))], -np.inf)
    return ordered[np.where(counts > 0, np.cumsum(counts) - counts + counts // 4, -1)]


def find_links(file: Side, models: Sequence[Side]) -> list[Link]:
    sides, links = [file, *models], list[Link]()
    # For each class, the classes of those sides that are shown never to have had its texts.
    unrelated: dict[int, list[Booleans]] = defaultdict(list)
    for own, other in permutations(sides, 2):
        for lacked, found in _by_same_texts(own, other):
            links += found
            unrelated[lacked] += [] if found else [other.has]
    for own, other in permutations(sides, 2):
        for link in _by_answers(own, other, sides):
            ends = permutations(link[:2])
            if not any(has[second] for first, second in ends for has in unrelated[first]):
                links.append(link)
    return links


def _by_same_texts(own: Side, other: Side) -> Iterator[tuple[int, list[Link]]]:
    """From the labels that both sides have for one text. No link means new, or dropped."""
    _, rows, other_rows = np.intersect1d(own.hashes, other.hashes, return_indices=True)
    if not len(rows):
        return
    labels = own.labels[rows]
    sizes = own.labels[np.unique(own.hashes, return_index=True)[1]].sum(axis=0)
    shared, moves = labels.sum(axis=0), _moves(labels, other.labels[other_rows], ~other.has)
    for lacked in np.flatnonzero(own.has & ~other.has).tolist():
        # Had it only been relabelled, its texts would be shared as often as the others are.
        rate = (labels.nnz - shared[lacked]) / max(1, own.labels.nnz - sizes[lacked])
        expected = rate * sizes[lacked]
        if expected >= _LEAST_TEXTS and shared[lacked] < _SOME * expected:
            yield lacked, []
        elif shared[lacked] >= min(_LEAST_TEXTS, max(2, sizes[lacked])):
            shares = {move.to: move.share for move in moves[lacked] if move.share >= _SOME}
            best = max(shares, key=shares.__getitem__, default=-1)
            if shares.get(best, 0) >= _NEARLY_ALL and shared[lacked] >= expected / 2:
                yield lacked, [Link(lacked, best, Evidence.SAME_TEXTS)]
            else:
                yield lacked, [Link(lacked, to, Evidence.UNSURE) for to in shares]


class _Move(NamedTuple):
    to: int
    texts: int
    share: float  # of the class's texts that did not have that label already


def _moves(own: Matrix, other: Matrix, is_lacked: Booleans) -> dict[int, list[_Move]]:
    """For each lacked class, the labels that its texts have on the other side alone."""
    lacked = csr_array(keeping(own, is_lacked[own.indices]).T, dtype=np.int32)
    gained, sizes = lacked @ (other > own), own.sum(axis=0)
    sources, moves = row_numbers(gained), defaultdict(list)
    shares = gained.data / (sizes[sources] - values_at(lacked @ own, gained))
    for source, *move in zip(sources, gained.indices, gained.data, shares, strict=True):
        moves[int(source)].append(_Move(*(each.item() for each in move)))
    return moves


def _by_answers(own: Side, other: Side, sides: Sequence[Side]) -> Iterator[Link]:
    """From how the two sides label the file's texts, and from their class sizes."""
    file, is_common = sides[0], own.has & other.has
    is_plain = (own.answers + other.answers) @ ~is_common == 0
    plain = np.flatnonzero(is_plain)
    least = _OF_USUAL_AGREEMENT * _agreement(own.answers[plain], other.answers[plain])
    judge = own if other is file else other
    for instead, shares in _destinations(own, other, file, least).items():
        lacked = list(shares)
        rows = {each: np.flatnonzero(_has_any(own.answers, [each])) for each in lacked}
        least_confidence = _confidence(judge, plain) / 2
        known = [each for each in lacked if _confidence(judge, rows[each]) >= least_confidence]
        kept = [instead] if own.has[instead] else []
        theirs = _has_any(other.answers, [instead])
        is_mutual = not kept and any(
            _kappa(_has_any(own.answers, some), theirs) >= least for some in (known, lacked)
        )
        for each in lacked:
            rest = [column for column in (*known, *kept) if column != each]
            odds = 0.0 if other is file else _odds_of_sizes(own, other, each, rest, instead)
            is_renamed = is_mutual and shares[each] >= least
            is_renamed &= not any(side.has[[each, instead]].all() for side in sides)
            # A file's mix of classes may be any, so its sizes can only raise a doubt.
            if own is not file and odds > _LOG_ODDS and (kept or is_mutual):
                yield Link(each, instead, Evidence.SIZES)
            elif each in known and is_renamed and odds > -_LOG_ODDS:
                yield Link(each, instead, Evidence.ANSWERS)
            elif each in known or is_renamed:
                yield Link(each, instead, Evidence.UNSURE)


def _destinations(own: Side, other: Side, file: Side, least: float) -> dict[int, dict[int, float]]:
    """For a class of the other side, the lacked classes whose texts go to it, with their shares."""
    found: dict[int, dict[int, float]] = defaultdict(dict)
    given = own.answers.sum(axis=0)
    sizes = own.has if own.sizes is None or not own.sizes.any() else own.sizes
    # A class that the file simply has no text of is still given now and then, by mistake.
    is_present = file.has | (given >= sizes / sizes.sum() * own.answers.nnz / 3)
    for lacked, moves in _moves(own.answers, other.answers, ~other.has & is_present).items():
        # A name that never stands beside it is the likelier heir, even if it is poorly found.
        beside = own.has | (file.has & file.has[lacked])
        needed = {move.to: least if beside[move.to] else least / 2 for move in moves}
        best = max(moves, key=lambda move: move.texts / needed[move.to])
        if best.texts >= _LEAST_TEXTS and best.share >= needed[best.to]:
            found[best.to][lacked] = best.share
    return found


def _has_any(marks: Matrix, columns: list[int]) -> Booleans:
    return marks[:, columns].sum(axis=1) > 0


def _agreement(first: Matrix, second: Matrix) -> float:
    """As F1. With few answers to go by, full agreement is taken as usual."""
    answers = first.nnz + second.nnz
    return 1.0 if answers < 4 * _LEAST_TEXTS else max(0.5, 2 * (first * second).nnz / answers)


def _confidence(side: Side, rows: Integers) -> float:
    """A model is seldom confident of texts of a kind that it never saw."""
    answers = side.answers[rows].nnz
    return side.confident[rows].nnz / answers if answers else 0.75


def _kappa(first: Booleans, second: Booleans) -> float:
    """Cohen's agreement beyond chance."""
    by_chance = first.mean() * (1 - second.mean()) + second.mean() * (1 - first.mean())
    return float(1 - (first != second).mean() / by_chance) if by_chance else 0.0


def _odds_of_sizes(own: Side, other: Side, lacked: int, rest: list[int], instead: int) -> float:
    """The log odds that `instead` holds the lacked class and the `rest`, and not those alone.

    The classes that both sides have show how the data grew, and how unevenly.
    """
    if own.sizes is None or other.sizes is None:
        return 0.0
    is_common = (own.sizes > 0) & (other.sizes > 0)
    is_common[instead] = False
    before, after = own.sizes[is_common], other.sizes[is_common]
    without, size = own.sizes[rest].sum(), other.sizes[instead]
    if not (len(before) and without and size):
        return 0.0
    growth = np.log(after.sum() / before.sum())
    strays = (np.log(after / before) - growth) ** 2 / (1 / before + 1 / after)
    unevenness = max(1, strays.sum() / max(1, len(strays) - 1))
    sums = np.array([without, without + own.sizes[lacked]])
    variances = unevenness * (1 / sums + 1 / size + 1 / before.sum() + 1 / after.sum())
    apart, together = (np.log(size / sums) - growth) ** 2 / variances
    # A size that fits neither reading speaks for neither.
    return float(apart - together) / 2 if min(apart, together) < 2 * _LOG_ODDS else 0.0
