"""The table of limit against threshold, beside a literal version of its definition."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag.arrays.shortlists import best_in_rows
from conceptbag.evaluate.advice.limits import limit_table


def literally(listed, truth, limit, threshold):
    """`listed` has each document's (score, class) pairs, and `truth` its set of classes."""
    rows = []
    for pairs, true in zip(listed, truth, strict=True):
        best = sorted(pairs, key=lambda pair: -pair[0])[:limit]
        given = {label for score, label in best if round(score, 4) >= threshold}
        if true:
            precision, recall = len(given & true) / (len(given) or 1), len(given & true) / len(true)
            f1 = 2 * precision * recall / (precision + recall or 1)
            rows.append((precision, recall, f1, len(given)))
    return np.mean(rows, axis=0)


@pytest.mark.parametrize(
    ("calibrated", "length", "columns"),
    [(True, 20, np.arange(20)), (False, 4, np.arange(20)), (True, 20, np.arange(20) // 2)],
    ids=["probabilities", "short lists of margins", "merged classes"],
)
def test_every_pair_is_that_of_the_definition(calibrated, length, columns):
    """Scores tie and lie on the thresholds. Some texts have no label, or one the model lacks."""
    rng = np.random.default_rng(0)
    truth = rng.random((30, 22)) < 0.1
    scores = (0.4 * truth[:, columns] + rng.integers(12, size=(30, 20)) / 20).astype(np.float32)
    shortlist = best_in_rows(scores if calibrated else 2 * scores - 1, length)
    table = limit_table(shortlist, columns, csr_array(truth), np.arange(30) > 1)

    rows = (shortlist[[row]] for row in range(30))
    listed = [list(zip(own.data.tolist(), columns[own.indices], strict=True)) for own in rows]
    listed[:2] = [], []  # the empty texts
    true = [set(np.flatnonzero(own)) for own in truth]
    pairs = [(limit, step / 20) for limit in range(1, 16) for step in range(20)]
    expected = np.array([(*pair, *literally(listed, true, *pair)) for pair in pairs])
    assert not all(true) and table.drop(columns="best").to_numpy() == pytest.approx(expected)
    assert np.flatnonzero(table["best"]).tolist() == [expected[:, 4].round(12).argmax()]


def test_half_a_million_classes_need_nothing_dense():
    """Documents by classes would take 20 GB as booleans."""
    documents, classes = 40_000, 500_000
    cells = (np.repeat(np.arange(documents), 2), np.arange(2 * documents))
    scores = csr_array((np.tile(np.float32([0.9, 0.3]), documents), cells), (documents, classes))
    table = limit_table(scores, np.arange(classes), scores > 0.5, np.ones(documents, bool))
    f1 = table.set_index(["limit", "threshold"])["f1"]
    assert [f1[2, 0.3], f1[2, 0.35], f1[2, 0.95]] == pytest.approx([2 / 3, 1, 0])
