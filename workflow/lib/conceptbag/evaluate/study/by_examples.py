"""Results by how many training examples a class has in the fold."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Floats, Integers
from conceptbag.learn.measures import Confusion

BANDS = ("none", "1 to 5", "6 to 50", "more than 50")
_BAND_STARTS = (1, 6, 51)


def band_sums(examples: Integers, counts: Confusion, in_top: Integers) -> Floats:
    """One fold's sums, with a column for each band. The arguments have an entry for each class.

    `in_top` counts a class's test labels that are among their documents' top five.
    """
    bands = np.digitize(examples, _BAND_STARTS)
    parts = (counts.tp + counts.fn > 0, counts.tp, counts.fp, counts.fn, counts.f(), in_top)
    return np.array([np.bincount(bands, part, len(BANDS)) for part in parts])


def band_table(
    sums: Mapping[tuple[str, ...], Sequence[Floats]], key: list[str], repeats: int = 1
) -> pd.DataFrame:
    """From each candidate's `band_sums`. Folds are pooled, since a band can be empty in one."""
    classes, tp, fp, fn, f1, in_top = np.hstack([np.sum(own, axis=0) for own in sums.values()])
    folds, counts = len(next(iter(sums.values()))), Confusion(tp, fp, fn, 0)
    table = pd.DataFrame([(*name, band) for name in sums for band in BANDS], columns=[*key, "band"])
    return table.assign(
        classes=classes / folds,
        test_labels=np.ceil((tp + fn) / repeats).astype(int),
        given_labels=np.ceil((tp + fp) / repeats).astype(int),
        precision=_share(tp, tp + fp),
        recall=_share(tp, tp + fn),
        micro_f1=np.where(tp + fn > 0, counts.f(), np.nan),
        macro_f1=_share(f1, classes),
        recall_at_5=_share(in_top, tp + fn),
    )


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
