"""Count the classes in a stream of texts: the work of `conceptbag count`."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.spellings import typed_key
from conceptbag.corpora.raw.reader_input import listing, shortened
from conceptbag.errors import InputError
from conceptbag.evaluate.classes.matching import class_names, common_ids
from conceptbag.evaluate.shares.checked_texts import CheckedText, Matcher, RandomSample
from conceptbag.evaluate.shares.differences import Comparisons, Differences
from conceptbag.evaluate.shares.estimate import Corrected, Estimate
from conceptbag.evaluate.shares.groups import SHARE_COLUMNS, Grouping, Groups
from conceptbag.evaluate.shares.known_errors import KnownErrors
from conceptbag.evaluate.shares.reading import CalibratedModel, ReadFile, Row, read_file
from conceptbag.evaluate.shares.scored_groups import summing
from conceptbag.evaluate.shares.unfamiliar import Strangeness, strangeness
from conceptbag.evaluate.shares.with_checks import Checks
from conceptbag.models.model import Model

_DECIMALS = 8


class Counted(NamedTuple):
    """The whole file as one group, or its series, or its groups."""

    documents: Integers
    texts: Floats  # the documents that are not empty
    strangeness: Strangeness
    estimate: Estimate


@dataclass(frozen=True)
class Shares:
    model: Model
    errors: KnownErrors | None
    classes: list[Any]  # the model's, and then any that only the checked texts have
    groups: Groups
    in_file: Counted
    in_series: Counted
    in_groups: Counted
    checks: Checks | None
    differences: Differences
    sample: list[Document]  # drawn to be checked

    def table(self) -> pd.DataFrame:
        """A row for each class of the whole file, and then for each of each group."""
        parts = [self.in_file, *[self.in_groups] * self.groups.is_divided]
        names = [(None,) * len(self.groups.columns), *self.groups.names * self.groups.is_divided]
        table = pd.DataFrame(names, columns=self.groups.columns)
        table = table.loc[table.index.repeat(len(self.classes))].reset_index(drop=True)
        documents = np.concatenate([own.documents for own in parts]).repeat(len(self.classes))
        numbers = np.concatenate([own.estimate for own in parts], axis=1).round(_DECIMALS)
        values = self.classes * len(names), documents, *numbers.reshape(3, -1)
        return table.assign(**dict(zip(SHARE_COLUMNS, values, strict=True)))


def count_shares(
    reader: CalibratedModel,
    rows: Iterable[Row],
    grouping: Grouping,
    checked: Sequence[CheckedText] = (),
    *,
    sample_size: int = 0,
    processes: int = 1,
) -> Shares:
    """`sample_size` asks for so many more texts to check."""
    model, matcher = reader.model, Matcher(checked)
    classes, labels = _checked_labels(model, checked)
    sample = RandomSample(sample_size and sample_size + len(checked))

    def see(documents: list[Document], groups: Integers) -> None:
        matcher.see(documents, groups)
        sample.see(documents)

    read = read_file(reader, rows, grouping, see, processes)
    if not read.scored.sizes.any():
        raise InputError(f"{grouping.source} has no text to count.")
    corrected = _corrected(read, reader.errors)
    file, _, groups = corrected
    strange = strangeness(model, read.signs, read.scored.sizes, groups.mix)
    in_file, in_series, in_groups = (
        _counted(model, read, own, numbers, strange)
        for own, numbers in zip(corrected, _levels(read.groups), strict=True)
    )
    checks = None
    if checked:
        kept, texts, places = _located(checked, matcher, grouping, read)
        chances = reader.chances(texts)
        checks = Checks.of(labels[kept], chances, places, file, groups, in_groups.estimate)
        series = checks.sums.pooled(summing(read.groups.series_numbers, len(in_series.texts)))
        in_file = in_file._replace(estimate=checks.file)
        in_series = in_series._replace(
            estimate=series.estimate() if read.groups.per else checks.groups
        )
        in_groups = in_groups._replace(estimate=checks.groups)
    return Shares(
        model=model,
        errors=reader.errors,
        classes=classes,
        groups=read.groups,
        in_file=in_file,
        in_series=in_series,
        in_groups=in_groups,
        checks=checks,
        differences=_differences(read.groups, in_groups, file, groups, checks),
        sample=[own for own in sample.documents if not matcher.is_checked(own)][:sample_size],
    )


def _levels(groups: Groups) -> list[Integers]:
    """Each group's number in the whole file, among the series, and among the groups."""
    count = len(groups.names)
    return [np.zeros(count, int), groups.series_numbers, np.arange(count)]


def _corrected(read: ReadFile, errors: KnownErrors | None) -> list[Corrected]:
    """At each of the `_levels`. A group leans on its series, and a series on the file."""
    levels = _levels(read.groups)
    found = [Corrected.of(read.scored.merged(levels[0], 1), errors)]
    for above, numbers in pairwise(levels):
        if numbers.max() == above.max():  # nothing is divided further
            found.append(found[-1])
        else:
            parents = above[np.unique(numbers, return_index=True)[1]]
            scored = read.scored.merged(numbers, len(parents))
            found.append(Corrected.of(scored, errors, (found[-1], parents)))
    return [own.as_mean_of(found[-1], numbers) for own, numbers in zip(found, levels, strict=True)]


def _counted(
    model: Model, read: ReadFile, own: Corrected, numbers: Integers, of_groups: Strangeness
) -> Counted:
    """At the level at which the groups have these `numbers`."""
    sizes, total = own.scored.sizes, summing(numbers, len(own.mix))
    strange = strangeness(model, total @ read.signs, sizes, own.mix)
    # A group of unfamiliar texts may be too small to show in the rate of the whole.
    in_parts = total @ (of_groups.excess * read.scored.sizes) / sizes.clip(1)
    excess = np.maximum(strange.excess, in_parts)[:, None]
    estimate = own.estimate.widened(excess, excess).only(~strange.is_too_great[:, None])
    return Counted((total @ read.documents).astype(int), sizes, strange, estimate)


def _checked_labels(model: Model, checked: Sequence[CheckedText]) -> tuple[list[Any], Matrix]:
    """All classes, and the checked texts by those."""
    given = [own.document.labels or [] for own in checked]
    if not given:
        return model.classes, None
    names, known = class_names([model], None), list(map(str, model.classes))
    ids = common_ids([model], chain(*given), names)
    # A label that was typed in another way is no new class.
    typed, is_known = {_as_typed(label): label for label in known}, set(known)
    ids = {
        label: own if own in is_known else typed.setdefault(_as_typed(own), own)
        for label, own in sorted(ids.items())
    }
    labels = [sorted({ids[label] for label in own}) for own in given]
    found = set(chain(*labels))
    if found and not found & is_known:
        raise InputError(
            f"The model has none of the checked labels: {listing(sorted(found), '; ', 3)}. Its "
            f"classes are: {listing(known, '; ', 3)}."
        )
    new = sorted(found - is_known)
    return [*model.classes, *new], sparse_labels(labels, [*known, *new])


def _as_typed(label: str) -> str:
    return typed_key(unicodedata.normalize("NFKC", label).removesuffix("."))


def _located(
    checked: Sequence[CheckedText], matcher: Matcher, grouping: Grouping, read: ReadFile
) -> tuple[list[int], list[str], Integers]:
    """The checked texts that are not empty: their numbers, texts, and groups or -1."""
    texts = [own.document.full_text() for own in checked]
    places = np.full(len(checked), -1 if len(read.groups.names) > 1 else 0)
    for number, match in matcher.matches.items():
        texts[number], places[number] = match.text, read.renumbering[match.group]
    by_id = {number for number, match in matcher.matches.items() if match.is_by_id}
    told = [number for number, own in enumerate(checked) if own.cells and number not in by_id]
    named = grouping.find([checked[number].cells or () for number in told])
    places[told] = np.where(named >= 0, named, places[told])
    lost = [own for number, own in enumerate(checked) if not (own.has_text or number in by_id)]
    kept = [number for number, text in enumerate(texts) if text.strip()]
    if 2 * len(lost) > len(checked):
        raise InputError(
            f'{grouping.source} has no text with the id "{shortened(lost[0].document.id)}". '
            "Give the checked texts a column with their text."
        )
    if not kept:
        raise InputError("All the checked texts are empty.")
    return kept, [texts[number] for number in kept], places[kept]


def _differences(
    names: Groups, counted: Counted, file: Corrected, groups: Corrected, checks: Checks | None
) -> Differences:
    shares = counted.estimate.share
    is_told = counted.estimate.told_groups
    comparisons = Comparisons(names, is_told & (bool(checks) | (counted.strangeness.excess == 0)))
    if not comparisons.all:
        return Differences([], 0, False)
    p = comparisons.p_by_checks(checks.sums) if checks else comparisons.p_by_model(groups, file)
    return comparisons.differences(p, shares, counted.texts)
