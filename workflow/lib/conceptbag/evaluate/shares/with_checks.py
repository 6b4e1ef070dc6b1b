"""The shares of a file and of its groups, once a sample of its texts has been checked."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.evaluate.shares.borrowing import with_borrowing
from conceptbag.evaluate.shares.estimate import Corrected, Estimate
from conceptbag.evaluate.shares.powered import CheckedSample, Sums, is_spread_evenly

_NEARLY_ALL = 0.9
_FAR_FROM_RANDOM = 4.0  # standard errors


@dataclass(frozen=True)
class Checks:
    file: Estimate
    groups: Estimate
    sums: Sums  # of the groups
    counts: Integers  # of each group's checked texts
    ungrouped: int  # checked texts whose group is not known
    is_stratified: bool  # the groups were not sampled in proportion, and are weighted
    seems_chosen: bool  # the model is far more or less sure of them than of the file's texts
    power: float
    more_to_halve: int | None

    @classmethod
    def of(
        cls,
        labels: Matrix,
        chances: Matrix,
        places: Integers,
        file: Corrected,
        groups: Corrected,
        by_model: Estimate,
    ) -> Self:
        """`labels` and `chances` are the checked texts', and `places` their groups or -1.

        The labels may have more classes than the model. `by_model` is the groups' estimate.
        """
        labels, width = csr_array(labels, dtype=float), labels.shape[1]
        is_placed, sizes = places >= 0, groups.scored.sizes
        counts = np.bincount(places[is_placed], minlength=len(sizes))
        is_stratified = bool(is_placed.mean() > _NEARLY_ALL) and not is_spread_evenly(counts, sizes)
        weights = (sizes / counts.clip(1))[places] if is_stratified else np.ones(len(places))
        by_model = Estimate._make(
            np.pad(own, ((0, 0), (0, width - own.shape[1])), constant_values=fill)
            for own, fill in zip(by_model, (np.nan, 0, 1), strict=True)
        )

        def sample_of(own: Corrected, rows: Booleans, numbers: Integers) -> CheckedSample:
            corrected = csr_array(own.chances_of(chances[rows], numbers[rows]), dtype=float)
            corrected.resize(rows.sum(), width)
            return CheckedSample(labels[rows], corrected, numbers[rows], weights[rows])

        def sums_of(own: Corrected, sample: CheckedSample, power: float) -> Sums:
            means = np.pad(own.mean_chances, ((0, 0), (0, width - chances.shape[1])))
            return sample.sums(own.scored.sizes, means, power)

        # The file's share does not depend on its groups, unless the sample does.
        sample = sample_of(file, np.ones(len(places), bool), np.zeros(len(places), int))
        whole = sums_of(file, sample, power := sample.power())
        plain, estimate = sums_of(file, sample, 1), whole.estimate()
        sample = sample_of(groups, is_placed, places)
        sums, everyone = sums_of(groups, sample, sample.power()), np.ones((1, len(sizes)))
        plain_groups = sums_of(groups, sample, 1)
        plain = plain_groups.pooled(everyone) if is_placed.all() or is_stratified else plain
        in_groups = with_borrowing(sums, plain_groups, plain, by_model)
        if is_stratified:
            sums = Sums(*(own * (counts > 0)[:, None] for own in sums))
            whole, power = sums.pooled(everyone), sample.power()
            in_groups = in_groups.only((counts > 0)[:, None])
            estimate = _with_unreached(whole.estimate(), by_model.share, sizes, counts == 0)
        checks = cls(
            file=estimate,
            groups=in_groups if len(sizes) > 1 else estimate,
            sums=sums,
            counts=counts,
            ungrouped=int((~is_placed).sum()),
            is_stratified=is_stratified,
            seems_chosen=not is_stratified and _seems_chosen(chances, file),
            power=power,
            more_to_halve=whole.more_to_halve(),
        )
        if width > 1 and (labels.sum(axis=1) == 1).all():
            return replace(
                checks, file=_summing_to_1(checks.file), groups=_summing_to_1(checks.groups)
            )
        return checks


def _with_unreached(reached: Estimate, guesses: Floats, sizes: Floats, lacks: Booleans) -> Estimate:
    """The groups that a sample left out may hold anything."""
    portions = sizes[lacks] / sizes.sum()
    guessed = portions @ np.where(np.isnan(guesses[lacks]), reached.share, guesses[lacks])
    share, low, high = (own * (1 - portions.sum()) for own in reached)
    return Estimate.around(share + guessed, low, high + portions.sum())


def _summing_to_1(estimate: Estimate) -> Estimate:
    totals = estimate.share.sum(axis=1, keepdims=True)
    share = estimate.share / np.where(totals > 0, totals, 1)
    return Estimate.around(share, estimate.low, estimate.high)


def _seems_chosen(chances: Matrix, file: Corrected) -> bool:
    """Texts that were picked for review are less sure than the others."""
    sample, kept = (own.max(axis=1).toarray().ravel() for own in (chances, file.scored.chances))
    mean = np.average(kept, weights=file.scored.weights)
    variance = np.average((kept - mean) ** 2, weights=file.scored.weights)
    distance = abs(sample.mean() - mean)
    return bool(distance > 0.02 + _FAR_FROM_RANDOM * np.sqrt(variance / len(sample)))
