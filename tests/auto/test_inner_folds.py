import numpy as np

from conceptbag.auto.inner_folds import folds_for_stacking
from conceptbag.corpora.ties import CHOSEN, Ties


def test_random_picks_are_judged_by_models_that_learned_from_all_unrelated_chosen_texts():
    rows = np.arange(120)
    is_random, groups = rows % 6 == 0, np.where(rows == 1, 0, rows)
    labels = np.eye(4, dtype=bool)[rows // 30]
    folds = folds_for_stacking(labels, Ties(groups, None, CHOSEN * ~is_random), 0)
    assert (sum(held_out for _, held_out in folds) == 1).all()
    for used, held_out in folds:
        assert held_out[0] == held_out[1]
        assert not held_out[is_random].any() or used[~is_random & (rows != 1)].all()
