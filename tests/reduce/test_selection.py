import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from conceptbag.arrays import matrices
from conceptbag.reduce.ranking import Ranking, rank_concepts, rank_words
from conceptbag.reduce.selection import RankingStep, chosen_columns
from conceptbag.represent.bag import Bag
from conceptbag.represent.kinds.words import Words
from invented import bag_of
from parts import fitted_on


def literal(criterion, having, positive):
    gain = mutual_info_score(having, positive) / np.log(2)
    if criterion == "document-frequency":
        return having.sum()
    if criterion.endswith("gain-ratio"):
        divided = positive if criterion == "gain-ratio" else having
        return gain and gain / entropy(np.bincount(divided), base=2)
    return gain


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.8, (40, 7)).astype(np.float32)
    counts[:, 0] = 0
    return csr_array(counts), rng.random((40, 3)) < [0.5, 0.2, 0.08]


@pytest.mark.parametrize(
    "criterion",
    [
        "information-gain",
        "mutual-information",
        "gain-ratio",
        "weka-gain-ratio",
        "document-frequency",
    ],
)
def test_words_are_ranked_by_presence(problem, criterion):
    counts, labels = problem
    expected = [[literal(criterion, word, y) for word in counts.toarray().T > 0] for y in labels.T]
    assert_allclose(rank_words(counts, labels, criterion).values, expected, atol=1e-6)


def test_words_are_ranked_over_the_running_words_if_asked(problem):
    counts, labels = problem
    texts = [" ".join(np.repeat(list("abcdefg"), row)) for row in counts.toarray().astype(int)]
    running = [(word, row) for row, text in enumerate(texts) for word in text.split()]
    words, rows = map(np.array, zip(*running, strict=True))
    expected = [
        [literal("mutual-information", words == word, positive[rows]) for word in "bcdefg"]
        for positive in labels.T
    ]
    step = RankingStep.of(Words(reduce="mutual-information-of-occurrences", k=2))
    assert_allclose(fitted_on(texts, labels)[step].values, expected, atol=1e-6)


@pytest.mark.parametrize("criterion", ["information-gain", "gain-ratio", "weka-gain-ratio"])
def test_concepts_are_ranked_by_their_best_cut(problem, criterion, monkeypatch):
    counts, labels = problem
    counts = counts[np.arange(40) % 30]  # equal values must stay on one side of a cut
    factor = csr_array(np.random.default_rng(1).poisson(0.7, (7, 5)).astype(np.float32))
    features = matrices.unit_rows((counts @ factor).toarray())
    monkeypatch.setattr(matrices, "_BATCH_CELLS", 80)
    found = rank_concepts(counts, [factor], labels, criterion).values
    for label, positive in enumerate(labels.T):
        for column, values in enumerate(features.T):
            cut = max(np.unique(values), key=lambda c: mutual_info_score(values > c, positive))
            assert found[label, column] == pytest.approx(
                literal(criterion, values > cut, positive), abs=1e-5
            )


def test_the_sign_says_whether_a_word_speaks_for_the_class():
    bag = bag_of(["vs cts", "vs net", "wheat net", "wheat"])
    ranking = rank_words(bag.counts, np.array([[1], [1], [0], [0]], bool), "mutual-information")
    best = [(bag.vocabulary[column], ranking.signs[0, column]) for column in ranking.best(3)[0]]
    assert best == [("vs", 1), ("wheat", -1), ("cts", 1)]


RANKING = Ranking(np.array([[0.5, 0.0, 0.4, 0.1], [0.0, 0.9, 0.3, 0.1]]), None)


@pytest.mark.parametrize(
    ("scope", "columns"), [("local", [[0, 2], [1, 2]]), ("average", [[0, 2]]), ("max", [[1, 0]])]
)
def test_local_and_global_selection_keep_the_share_xi(scope, columns):
    representation = Words(reduce="gain-ratio", xi=0.5, scope=scope)
    assert chosen_columns(RANKING, np.array([0.9, 0.1]), representation).tolist() == columns


@pytest.mark.parametrize(
    ("weighting", "expected"), [("counts", [[3, 4], [0, 4]]), ("tf-idf", [[0.6, 0.8], [0, 1]])]
)
def test_each_class_sees_its_own_columns(weighting, expected):
    rows = csr_array(np.array([[3, 0, 4, 9]], np.float32))
    representation = Words(reduce="gain-ratio", k=2, weighting=weighting)
    bag = Bag(list("abcd"), np.ones(4), rows, rows, 1, None, None)
    results = {representation.bag.key: bag, RankingStep.of(representation).key: RANKING}
    features = representation.fit(fitted_on([], np.eye(2, dtype=bool), results=results))
    assert_allclose(
        [matrix.toarray()[0] for _, matrix in features.by_class(2)], expected, rtol=1e-6
    )
