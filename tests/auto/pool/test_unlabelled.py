import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.auto.pool import selection, teaching
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.ranking import training as ranking
from conceptbag.auto.stacking.class_names import readable_names
from conceptbag.auto.stacking.with_pool import try_pool
from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.plan.plan import Plan
from conceptbag.settings.config import read_config_file
from invented import WORDS, write_table
from shortcuts import briefly_trained_networks

TOPICS = [WORDS[100 + 150 * topic : 250 + 150 * topic] for topic in range(5)]


def texts_of(topics, seed):
    """A topic has so many words that a few texts show only some of them."""
    rng = np.random.default_rng(seed)
    own = (
        [word for t in np.atleast_1d(each) for word in rng.choice(TOPICS[t], 5)] for each in topics
    )
    return [" ".join(rng.permutation([*words, *rng.choice(WORDS[:40], 6)])) for words in own]


Y, NEW_Y = np.arange(24) % 4, np.arange(400) % 4
TEXTS, NEW, POOL = texts_of(Y, 0), texts_of(NEW_Y, 1), texts_of(np.arange(800) % 4, 2)


def fit(pool=None, y=Y, **settings):
    return AutoClassifier(members=["words", "surface"], **settings).fit(TEXTS, y, unlabelled=pool)


@pytest.fixture(scope="module")
def alone():
    return fit()


@pytest.fixture(scope="module")
def taught():
    return fit([*POOL, POOL[0].upper(), TEXTS[0], " "])


def test_a_pool_teaches_the_words_that_the_labelled_texts_lack(alone, taught):
    assert alone.score(NEW, NEW_Y) < 0.8 < 0.93 < taught.score(NEW, NEW_Y)
    assert alone.notes_ == []
    (note,) = taught.notes_
    assert "of 803, for concept vectors and self-training" in note
    assert "3 empty or repeated" in note
    assert taught.class_members()[0]["self-trained words"] > 0.3


def test_it_is_saved_with_what_it_used_and_no_thread_changes_it(taught, tmp_path):
    taught.save(tmp_path / "m")
    loaded = AutoClassifier.load(tmp_path / "m")
    assert (loaded.predict_proba(NEW) == taught.predict_proba(NEW)).all()
    assert (tmp_path / "m/learned-from.txt").read_text().splitlines() == loaded.notes_
    assert (fit(POOL, n_jobs=1).predict_proba(NEW) == taught.predict_proba(NEW)).all()


@pytest.mark.parametrize(
    "topics",
    [[0, 0, 0, 1, 2, 3], [0, 1, 2, 3, 4, 4], [0, 1], [4], [[0, 1], [2, 3], [1, 2], [0, 3]]],
    ids=["skewed", "off-topic", "two classes only", "no class", "mixed"],
)
def test_no_pool_does_harm(alone, topics):
    pool = texts_of(topics * (600 // len(topics)), 3)
    assert fit(pool).score(NEW, NEW_Y) >= alone.score(NEW, NEW_Y) - 0.02


@pytest.mark.parametrize(
    ("pool", "why"),
    [
        (POOL[:5], "5 are too few"),
        (["", "?"] * 50, "too few"),
        (TEXTS * 5, "120 empty or repeated"),
        ([f"otro idioma {n} texto" for n in range(99)], "99 unlike the labelled texts"),
    ],
)
def test_a_pool_that_is_not_used_changes_nothing_and_says_why(alone, pool, why):
    model = fit(pool)
    assert (model.predict_proba(NEW) == alone.predict_proba(NEW)).all()
    assert "used none" in model.notes_[0] and why in model.notes_[0]


def test_held_out_labels_never_reach_the_pool():
    texts, noise = texts_of([0] * 200, 4), np.arange(200) % 2
    model = AutoClassifier(members=["words"]).fit(texts, noise, texts_of([0] * 300, 5))
    assert np.mean(model.model_.held_out.scores.argmax(axis=1) == noise) < 0.7


def test_several_labels_a_text_and_texts_with_none():
    topics = [[0], [1], [0, 1], [2], [1, 2], [4]]
    y = np.array([np.isin(range(3), own) for own in topics], int)
    texts, new, pool = (texts_of(topics * count, count) for count in (5, 50, 120))
    right = [
        (AutoClassifier().fit(texts, np.tile(y, (5, 1)), own).predict(new) == np.tile(y, (50, 1)))
        for own in (None, pool)
    ]
    assert right[1].mean() > right[0].mean() + 0.05


def test_one_example_a_class_is_enough():
    model = AutoClassifier().fit(TEXTS[:4], Y[:4], POOL)
    without = AutoClassifier().fit(TEXTS[:4], Y[:4])
    assert model.score(NEW, NEW_Y) > without.score(NEW, NEW_Y) + 0.15
    assert "could not be checked" in model.notes_[0]


def test_the_ranking_model_learns_from_a_pool_too(alone, tmp_path, monkeypatch):
    labels, pool = np.eye(4, dtype=bool)[Y], Unlabelled(POOL)
    options = {"language": "english", "ranks": True, "unlabelled": pool}
    save_model(tmp_path / "m", fit_auto(TEXTS, labels, list("abcd"), **options))
    model = load_model(tmp_path / "m")[0]
    assert np.mean(model.score_all(NEW).argmax(axis=1) == NEW_Y) > 0.9
    monkeypatch.setattr(ranking, "MOST_CLASSES", 3)
    with briefly_trained_networks():
        (note,) = fit_auto(TEXTS[:4], labels[:4], list("abcd"), **options).notes
    assert "used none of 800, since over 3 classes" in note


def test_a_large_pool_is_sampled_all_through():
    drawn = selection.sample(np.arange(100_000), seed=0)
    assert len(set(drawn)) == 20_000
    assert np.mean(drawn < 50_000) == pytest.approx(0.5, abs=0.02)


def test_the_trial_gives_the_vote_to_the_side_that_is_right():
    rng, labels = np.random.default_rng(0), np.eye(3, dtype=bool)[np.arange(300) % 3]
    good, noise = labels + rng.normal(0, 0.5, labels.shape), rng.normal(0, 0.7, labels.shape)
    known = np.ones_like(labels)
    assert try_pool(good, noise, labels, known, True).share == 0
    assert try_pool(noise, noise, labels, known, True).share == 0.15
    assert try_pool(good, good, labels, known, True).share == pytest.approx(0.45)
    trial = try_pool(noise, good, labels, known, True)
    assert trial.share > 0.8
    assert trial.right_without == (noise.argmax(axis=1) == labels.argmax(axis=1)).sum()


def test_the_students_and_the_ridge_equal_their_peers():
    rng, y = np.random.default_rng(0), np.arange(60) % 3
    rows, labels = rng.random((60, 8)) + np.eye(8)[y], np.eye(3)[y]
    assert teaching.ridge(rows, labels).weights == pytest.approx(Ridge(4).fit(rows, labels).coef_.T)
    features = teaching.BothSets(rows[:30], rows[30:])
    ours = teaching.discriminant(features, labels[:30], labels[30:]).weights
    peer = LinearDiscriminantAnalysis("lsqr", shrinkage=8 / 9).fit(rows, y)
    assert 9 * ours == pytest.approx(peer.coef_.T, rel=1e-3)
    counts = teaching.BothSets(csr_array([[3.0, 1], [1, 0]]), csr_array([[0.0, 6]]))
    found = teaching.naive_bayes(counts, np.eye(2), np.array([[0, 0.5]])).weights
    assert np.exp(found) == pytest.approx(np.array([[1, 0.5], [0.5, 1]]), abs=1e-5)


def test_names_that_say_what_a_class_is_about_help(alone):
    names = np.array(["_".join(words[:25]) for words in TOPICS[:4]])
    model = fit(y=names[Y])
    assert model.score(NEW, names[NEW_Y]) > alone.score(NEW, NEW_Y) + 0.03
    assert "one more example for 4 classes" in model.notes_[0]


@pytest.mark.parametrize(
    "names",
    [
        ["0", "1", "2", "3"],
        ["C01", "C02", "C14", "C23"],
        [f"{WORDS[0]}_{n}" for n in "ABCD"],
        [f"{n} {' '.join(TOPICS[3 - n][:25])}" for n in range(4)],
    ],
    ids=["numbers", "codes", "one word for all", "each another class's"],
)
def test_other_names_cost_nothing(alone, names):
    model = fit(y=np.array(names)[Y])
    assert (model.predict_proba(NEW) == alone.predict_proba(NEW)).all()


def test_what_is_readable_of_a_name():
    names = [["I25.1 heart attack", "infarct"], ["http://x.org/p12"], ["体育"], ["7"]]
    assert readable_names(names) == ["heart attack\ninfarct", "http org", "体育", ""]
    assert readable_names([["http://x.org/p12"], ["http://x.org/p7"]]) == ["", ""]


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)))
    if done.exception:
        raise done.exception
    return done.stdout


@pytest.fixture
def labelled(tmp_path):
    write_table(tmp_path / "few.csv", [*TEXTS, *POOL[:100]], [[f"C{n}"] for n in Y] + [[]] * 100)
    return [tmp_path / "few.csv", "--text", "body", "--labels", "tags", "--language", "english"]


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [("more.txt", "", "{}"), ("more.csv", "tags;BODY\n", "C0;{}"), ("more.tsv", "mail\n", "{}")],
)
def test_train_takes_rows_with_no_label_and_a_file(labelled, tmp_path, name, head, row):
    (tmp_path / name).write_text(head + "\n\n".join(map(row.format, POOL[100:300])))
    said = command("train", *labelled, "--unlabelled", tmp_path / name, "-o", tmp_path / "m")
    assert "trained on 24 documents" in said and " of 300, for concept vectors" in said
    assert "--encoder Xenova/all-MiniLM-L6-v2" in said


def test_init_pre_builds_from_the_file(labelled, tmp_path):
    (tmp_path / "more.txt").write_text("\n".join(POOL))
    config = tmp_path / "c.yaml"
    said = command("init", *labelled, "--unlabelled", tmp_path / "more.txt", "-o", config)
    assert "auto: {encoder: Xenova" in said
    plan = Plan(read_config_file(config), [config])
    assert plan.sources[plan.studies["first-look"].prebuild_from].paths[0].name == "more.txt"
    assert "Unlabelled texts:   900," in command("inspect", config)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n \n", "has no texts"),
        ("b.csv", "x,y\n1,2\n", 'no column "body".*x, y'),
        ("c.csv", "", "has no texts"),
    ],
)
def test_a_bad_file_of_unlabelled_texts(labelled, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ConceptbagError, match=message):
        command("train", *labelled, "--unlabelled", tmp_path / name, "-o", tmp_path / "m")
