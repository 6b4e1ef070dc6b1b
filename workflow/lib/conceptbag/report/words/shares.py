"""What is said of a file's shares, on the terminal and in their report."""

import math
from collections.abc import Iterator

import numpy as np

from conceptbag.arrays.matrices import Booleans
from conceptbag.evaluate.shares.borrowing import ENOUGH_CHECKED
from conceptbag.evaluate.shares.counting import Shares
from conceptbag.evaluate.shares.differences import Difference
from conceptbag.evaluate.shares.groups import BLANK, NO_DATE
from conceptbag.evaluate.shares.with_checks import Checks
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.report.words.wording import counted, some

_CLASSES_PRINTED, _DIFFERENCES_PRINTED = 10, 3
_VAGUE = 0.7  # the width of an interval
_CHECK = "check a random sample: --sample 200 draws one, and --checked reads it"


def points(share: float) -> str:
    """In per cent, to a tenth."""
    if math.isnan(share):
        return "–"
    return "<0.1%" if 0 < share < 0.0005 else ">99.9%" if 0.9995 < share < 1 else f"{share:.1%}"


def shown_classes(shares: Shares) -> list[str]:
    """Each class by its name in the vocabulary, if it has one."""
    names = shares.model.names or []
    return [*names, *map(str, shares.classes[len(names) :])]


def commonest_first(shares: Shares) -> list[int]:
    """The classes' columns. Those whose share of the whole file cannot be told come last."""
    return np.argsort(
        -np.nan_to_num(shares.in_file.estimate.share[0], nan=-1), kind="stable"
    ).tolist()


def gist(shares: Shares) -> Iterator[str]:
    names, (share, low, high) = shown_classes(shares), (own[0] for own in shares.in_file.estimate)
    told = [column for column in commonest_first(shares) if not np.isnan(share[column])]
    texts = counted(int(shares.in_file.texts[0]), "text")
    yield (
        f"Shares of {texts}, with 95% intervals:" if told else f"No share of the {texts} is given."
    )
    shown = {column: some([names[column]]) for column in told[:_CLASSES_PRINTED]}
    for at, name in shown.items():
        name = name.ljust(max(map(len, shown.values())))
        yield f"  {name}  {points(share[at]):>6}  ({points(low[at])} to {points(high[at])})"
    if len(told) > len(shown):
        yield f"  and {counted(len(told) - len(shown), 'more class', 'more classes')}"
    clear, tested, _ = shares.differences
    if tested:
        yield f"Differences that are more than noise: {len(clear):,} of {tested:,} tested."
        yield from (f"  {_difference(own, names)}" for own in clear[:_DIFFERENCES_PRINTED])
    yield from (f"Warning: {sentence}" for sentence in cautions(shares))
    yield from remarks(shares)


def _difference(own: Difference, names: list[str]) -> str:
    name, one, other = (some([text]) for text in (names[own.column], *own.comparison[:2]))
    return f"{name}: {points(own.share)} in {one}, against {points(own.other_share)} in {other}"


def cautions(shares: Shares) -> list[str]:
    """What cannot be told, and why."""
    return list(_with_checks(shares, shares.checks) if shares.checks else _without_checks(shares))


def _without_checks(shares: Shares) -> Iterator[str]:
    model, errors, names = shares.model, shares.errors, np.array(shown_classes(shares))
    if errors is None:
        if model.held_out is None:
            why = "an early release saved it with no held-out scores"
        elif model.has_only_guesses:
            why = "it learned from the classes' names"
        else:
            why = f"fewer than {LEAST_HELD_OUT} randomly drawn texts have checked it"
        yield (
            f"No share can be told. The model's errors are not known, since {why}. To get shares, "
            f"{_CHECK}."
        )
        return
    for obstacle in sorted(set(errors.obstacles) - {""}):
        yield f"No share is given where {obstacle}: {some(names[errors.obstacles == obstacle])}."
    share, low, high = (own[0] for own in shares.in_file.estimate)
    if (is_vague := ~np.isnan(share) & (high - low > _VAGUE)).any():
        yield f"The texts or the labels are too few to tell much of: {some(names[is_vague])}."
    strange = shares.in_file.strangeness
    if strange.excess[0]:
        many, effect = (
            ("Most", "it has no shares")
            if strange.is_too_great[0]
            else ("Many", "its intervals are wider")
        )
        yield f"{many} of the file's texts are unlike the model's training texts, so {effect}."
    strange = shares.in_groups.strangeness
    if shares.groups.is_divided:
        widened = (strange.excess > 0) & ~strange.is_too_great
        cases = {
            "No share is given for groups of mostly unfamiliar texts": strange.is_too_great,
            "Intervals are wider for groups with many unfamiliar texts": widened,
            "No share is given for groups whose texts are all empty": shares.in_groups.texts == 0,
        }
        for opening, are_meant in cases.items():
            yield from _of_groups(shares, are_meant, opening)


def _with_checks(shares: Shares, checks: Checks) -> Iterator[str]:
    if checks.seems_chosen:
        yield (
            "The checked texts do not look like a random sample of the file: the model is far more "
            "or far less sure of them. If they were picked in any way, the shares are biased."
        )
    if new := shares.classes[len(shares.model.classes) :]:
        yield f"Checked labels that the model does not know are counted as classes: {some(new)}."
    if len(shares.groups.names) > 1:
        is_untold = ~shares.in_groups.estimate.told_groups
        why = (
            "that the sample leaves out"
            if checks.is_stratified
            else "that have no checked text, and that the model cannot read"
        )
        yield from _of_groups(shares, is_untold, f"No share is given for groups {why}")


def _of_groups(shares: Shares, are_meant: Booleans, opening: str) -> Iterator[str]:
    if are_meant.any():
        yield f"{opening}: {some(map(shares.groups.title, np.flatnonzero(are_meant).tolist()))}."


def remarks(shares: Shares) -> Iterator[str]:
    """What the shares rest on, and what would make them surer."""
    groups, documents = shares.groups, shares.in_groups.documents
    if empty := int(shares.in_file.documents[0] - shares.in_file.texts[0]):
        yield f"Empty texts, which count as documents but in no share: {empty:,}."
    for name, lack in ((BLANK, "an empty cell"), (NO_DATE, "no date")):
        if count := documents[[name in own for own in groups.names]].sum():
            yield f'Documents with {lack}, counted under "{name}": {count:,}.'
    checks = shares.checks
    if not checks:
        if shares.errors:
            yield (
                "The shares hold if each class's texts read like its training texts. To be sure, "
                f"{_CHECK}."
            )
        return
    total = int(checks.counts.sum()) + checks.ungrouped
    more = (
        f"About {checks.more_to_halve or 0:,} more would"
        if checks.more_to_halve
        else "No more checks could"
    )
    yield (
        f"The shares rest on {counted(total, 'checked text')}, and hold even if the language has "
        f"drifted. {more} halve the whole file's widest interval."
    )
    if checks.is_stratified:
        yield "The groups were not sampled in proportion, so each is weighted by its size."
    if checks.ungrouped:
        yield f"Checked texts that are in no known group: {checks.ungrouped:,}."
    if few := borrowing_groups(shares):
        yield (
            f"Groups with fewer than {ENOUGH_CHECKED} checked texts: {few:,}. They borrow the "
            "other groups' checks, so a drift in one of them alone may be missed."
        )


def borrowing_groups(shares: Shares) -> int:
    if not (shares.checks and shares.errors and len(shares.groups.names) > 1):
        return 0
    is_told = shares.in_groups.estimate.told_groups
    return int((is_told & (shares.checks.counts < ENOUGH_CHECKED)).sum())
