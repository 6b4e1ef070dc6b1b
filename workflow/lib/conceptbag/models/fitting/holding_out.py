"""Which training texts are held out together, and which of them can judge a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.corpora.ties import NO_TIES, Ties, are_together, group_sizes
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.splitting.by_time import LATER_HALF, latest_windows
from conceptbag.text.grouping.duplicates import text_groups
from conceptbag.text.grouping.passages import Passages
from conceptbag.text.grouping.related import find_related
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class HoldingOut:
    """Groups of training texts. Each array has a number for each text, shared within a group."""

    copies: Integers  # of texts that look the same to a model
    related: Integers  # of those too, and of threads and templates
    given: Ties  # by the user
    passages: Passages | None  # None if there are no texts

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        labels: Matrix,
        language: str,
        given: Ties,
        keep_related: bool = True,
    ) -> Self:
        if not texts:
            return cls(np.zeros(0, int), np.zeros(0, int), NO_TIES, None)
        copies = text_groups(texts, Tokenizer.for_language(language))
        related, passages = find_related(texts, copies, csr_array(labels))
        return cls(copies, related if keep_related else copies, given, passages)

    @cached_property
    def ties(self) -> Ties:
        """The user's ties, with their groups joined to those that were found in the texts."""
        return self.given.with_related(self.related)

    @property
    def units(self) -> Integers:
        return np.asarray(self.ties.groups)

    def scores(
        self, rows: Integers, scores: Matrix, labels: Matrix, decisions: Matrix
    ) -> HeldOutScores:
        """The record of the held-out `rows` and their scores, without any reviewed texts."""
        held_out = HeldOutScores.of(
            rows, scores, labels, self.copies[rows], self.units[rows], csr_array(decisions)
        )
        return held_out.judging(self.given.take(rows))

    def notes(self) -> Iterator[str]:
        """Sentences for the user on how the texts were held out."""
        purpose = "for its estimate and its precision targets"
        if len(sizes := group_sizes(self.related)):
            how = (
                "Each was held out whole, so the estimate and the precision targets are for texts "
                "of new groups."
                if are_together(self.related, self.units)
                else "Some link too many of your groups to be held out whole, so the estimate "
                "holds only if new groups repeat known texts as often."
            )
            yield (
                f"Groups of related texts, such as threads, quotes and copies: {len(sizes):,}, "
                f"with {sizes.sum():,} texts. {how}"
            )
        if latest_windows(self.ties, 1, LATER_HALF) is not None:
            later = "" if self.given.groups is None else " of new groups"
            yield f"Later documents{later} were held out from earlier ones, {purpose}."
        else:
            if self.given.dates is not None:
                ungrouped = self.ties._replace(groups=None)
                is_dated = latest_windows(ungrouped, 1, LATER_HALF) is not None
                why = "too few later groups are new" if is_dated else "the dates are too alike"
                yield f"Nothing was held out by time, since {why}."
            if self.given.groups is not None:
                count = len(np.unique(self.given.groups))
                yield f"The {count:,} groups were held out whole, {purpose}."
        if self.given.reviewed is not None and (count := int((self.given.reviewed > 0).sum())):
            yield (
                f"Texts that came through review or were chosen for labelling: {count:,}. It "
                "learned from them, but they are no random sample, so they do not count in its "
                "estimate or its precision targets."
            )
