import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from conceptbag import AutoClassifier, BagOfConcepts, WordClusters
from conceptbag.errors import ConceptbagError
from conceptbag.models.fitting.auto import fit_auto
from invented import class_words, make_corpus

TEXTS, LABELS = make_corpus({"a": 20, "b": 20, "c": 20})
Y = np.ravel(LABELS)


def quick(**settings):
    return AutoClassifier(members=["words"], **settings)


@pytest.mark.parametrize("column", [pd.DataFrame, lambda values: np.array(values)[:, None]])
def test_one_column_is_as_good_as_a_list(column):
    model = quick().fit(column(TEXTS), column(Y))
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.predict(column(TEXTS)).tolist() == Y.tolist()
    assert (model.predict_proba(TEXTS) == quick().fit(TEXTS, Y).predict_proba(TEXTS)).all()


@pytest.mark.parametrize("state", [np.random.RandomState, np.random.default_rng, np.int64])
def test_a_generator_and_numpy_integers_are_taken_and_the_seed_is_saved(state, tmp_path):
    model = quick(random_state=state(3), n_jobs=np.int64(2)).fit(TEXTS, Y)
    model.save(tmp_path / "m")
    again = AutoClassifier.load(tmp_path / "m").fit(TEXTS, Y)
    assert (again.predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()
    for transformer in (BagOfConcepts, WordClusters):
        rows = transformer(k=np.int64(4), random_state=state(3)).fit_transform(TEXTS, Y)
        assert rows.shape == (60, 4)


def test_weights_of_zero_leave_texts_out_and_only_ratios_count():
    weighted = quick().fit(TEXTS, Y, sample_weight=[0.01, 0] * 30)
    plain = quick().fit(TEXTS[::2], Y[::2])
    assert weighted.predict_proba(TEXTS) == pytest.approx(plain.predict_proba(TEXTS), abs=1e-4)


@pytest.mark.parametrize("ranks", [False, True])
def test_where_texts_say_nothing_the_odds_follow_the_weights(ranks):
    texts, new = (make_corpus({"a": 300}, seed)[0] for seed in (0, 1))
    labels = np.eye(2, dtype=bool)[np.arange(len(texts)) % 2]
    members = None if ranks else ["words"]
    weights = np.where(labels[:, 0], 1.6, 0.4)
    options = {"ranks": ranks, "members": members, "weights": weights}
    model = fit_auto(texts, labels, [0, 1], language="english", **options)
    assert model.score_all(new)[:, 0].mean() == pytest.approx(0.8, abs=0.15 if ranks else 0.05)


@pytest.mark.parametrize(
    ("settings", "weights", "message"),
    [
        ({}, [1, 2], "must be 60 numbers"),
        ({}, [-1] * 60, "below zero"),
        ({}, ["heavy"] * 60, "must be 60 numbers"),
        ({}, [0] * 60, "zero for every text"),
        ({"random_state": -1}, None, "random_state is -1"),
        ({"n_jobs": "all"}, None, "n_jobs is 'all'"),
    ],
)
def test_bad_weights_and_settings(settings, weights, message):
    with pytest.raises(ConceptbagError, match=message):
        quick(**settings).fit(TEXTS, Y, sample_weight=weights)


@pytest.mark.parametrize(
    "settings",
    [
        {"word_ngrams": 2},
        {"char_ngrams": "4-5"},
        {"weighting": "counts"},
        {"matrix": "gaussian"},
        {"reduce": "gain-ratio", "xi": 0.5},
        {"reduce": "information-gain", "k": 20, "scope": "max"},
    ],
)
def test_concepts_take_the_keys_of_a_config(settings):
    pipeline = make_pipeline(BagOfConcepts(**settings), LinearSVC()).fit(TEXTS, Y)
    assert pipeline.score(make_corpus({"a": 20, "b": 20, "c": 20}, 1)[0], Y) > 0.8
    assert not np.array_equal(pipeline[0].transform(TEXTS), BagOfConcepts().fit_transform(TEXTS))


def test_selection_needs_labels_and_one_scope():
    with pytest.raises(ConceptbagError, match="needs y for selection"):
        BagOfConcepts(reduce="gain-ratio").fit(TEXTS)
    with pytest.raises(ConceptbagError, match="use average or max"):
        BagOfConcepts(reduce="gain-ratio", scope="local").fit(TEXTS, Y)


def test_nearest_concepts_as_worked_on_paper():
    """The DOR vectors are runner (1, 1, 0), race (1, 1, 1), and bank (0, 0, 1)."""
    texts = ["runner races", "runners races", "race bank"]
    concepts = BagOfConcepts(reduce="none", language="english", min_documents=1)
    concepts.fit(texts[:1], unlabelled=texts[1:])
    assert concepts.nearest_concepts("Runners") == [
        ("races", pytest.approx(2 / 6**0.5)),
        ("bank", pytest.approx(0)),
    ]
    with pytest.raises(ConceptbagError, match="'the' has no concept vector"):
        concepts.nearest_concepts("the")


@pytest.mark.parametrize("settings", [{"reduce": "lsi", "k": 5}, {"context": "tcor-doc"}])
def test_nearest_concepts_are_the_cosines_of_single_words(settings):
    concepts, word = BagOfConcepts(**settings).fit(TEXTS), class_words(1)[0]
    words, cosines = zip(*concepts.nearest_concepts(word, 5), strict=True)
    assert len(set(words) & set(class_words(1))) >= 3
    expected = cosine_similarity(concepts.transform([word]), concepts.transform(words))[0]
    assert cosines == pytest.approx(expected, abs=1e-4)
