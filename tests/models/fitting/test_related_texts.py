"""With no flag, related texts flatter neither `train`, `evaluate`, an estimator nor a study."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import label_matrix
from conceptbag.cli.main import app
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.ties import Ties
from conceptbag.evaluate.advice.warnings import repeated_test_texts
from conceptbag.evaluate.saved.estimate import held_out_estimate
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.settings.study import EvaluationSettings, Preprocessing
from conceptbag.splitting.folds import Folds, make_folds
from conceptbag.splitting.related import related_in_study
from conceptbag.text.tokenize_corpus import tokenize_corpus
from invented import make_corpus, make_threads, write_table
from parts import parts_of
from splitting.test_folds import tokens_of

SIZES = dict.fromkeys("abc", 50)
TEXTS, LABELS, THREADS = make_threads(SIZES)
FLAGS = ["--text", "body", "--labels", "tags", "--cores", "1"]


def call(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads")
    write_table(folder / "old.csv", TEXTS, LABELS)
    return folder, call("train", folder / "old.csv", *FLAGS, "-o", folder / "m")


def test_train_foretells_the_accuracy_on_new_threads(trained):
    folder, said = trained
    texts, labels, _ = make_threads(dict.fromkeys("abc", 150), seed=1)
    accuracy = AutoClassifier.load(folder / "m").score(texts, np.ravel(labels))
    foretold = int(re.search(r"Of 100 texts, (\d+) get", said)[1]) / 100
    assert accuracy < 0.8
    assert foretold == pytest.approx(accuracy, abs=0.1)
    assert "copies: 150, with 450 texts" in said


@pytest.mark.parametrize("options", [{"members": ["words"]}, {"ranks": True}])
def test_labels_that_only_a_thread_tells_are_at_chance_unless_a_protocol_says_otherwise(options):
    texts, labels, _ = make_threads(dict.fromkeys("ab", 40), signal=0)

    def estimate(**more):
        model = fit_auto(
            texts, label_matrix(labels, "ab"), ["a", "b"], language="english", **options, **more
        )
        return held_out_estimate(model).measures[0]["accuracy"]

    assert estimate() < 0.5 + 3 * np.sqrt(0.25 / 80)
    assert estimate(keep_related=False) > 0.85


def test_evaluate_calls_no_reply_new_and_shows_what_each_class_has_accepted(trained):
    folder, (texts, labels) = trained[0], make_corpus(SIZES, seed=2, signal=0.035)
    replies = [f"Still waiting for this.\n\n{text}" for text in TEXTS[:60:3]]
    write_table(folder / "new.csv", texts + replies, labels + LABELS[:60:3])
    out = folder / "out"
    said = call("evaluate", folder / "m", folder / "new.csv", *FLAGS, "--precision", 0.7, "-o", out)
    assert pd.read_csv(out / "trained_on.csv")["id"].tolist() == [f"d{n}" for n in range(150, 170)]
    assert "On the 150 new texts alone" in said

    decided = AutoClassifier.load(folder / "m").decide([f"\n{text}" for text in texts], 0.7)
    pairs = [(d.labels[0], own[0]) for d, own in zip(decided, labels, strict=True) if not d.reason]
    table = pd.read_csv(out / "accepted_classes.csv").set_index("class")
    assert sorted(table.index) == list(SIZES)
    for name, row in table.iterrows():
        given, right = sum(own == name for own, _ in pairs), pairs.count((name, name))
        lost = sum(true == name != own for own, true in pairs)
        assert tuple(row[["accepted", "right", "accepted_as_other"]]) == (given, right, lost)
        span = binomtest(right, given).proportion_ci()
        assert (row["realised_low"], row["realised_high"]) == pytest.approx(span, abs=1e-4)
    assert 'id="accepted-classes"' in (out / "report.html").read_text()


def folds_of(evaluation, texts=TEXTS, splits=None, reviewed=None):
    ids, blank = list(map(str, range(len(texts)))), [None] * len(texts)
    corpus = Corpus(ids, [""] * len(ids), texts, LABELS, splits or blank, [], "", reviewed=reviewed)
    tokens = tokenize_corpus(corpus, Preprocessing("none"))[0]
    return make_folds(tokens, evaluation, 0, related_in_study(corpus, tokens, evaluation))


def parts(folds, evaluation):
    return parts_of(tokens_of(LABELS), folds, evaluation)


@pytest.mark.parametrize("keep_related", [True, False])
def test_a_study_keeps_each_thread_in_one_fold_and_inner_fold(keep_related, tmp_path):
    evaluation = EvaluationSettings(repeats=2, keep_related=keep_related)
    folds_of(evaluation).save(tmp_path / "folds.parquet")
    folds = Folds.load(tmp_path / "folds.parquet")
    assert len(folds.related_sizes) == 150 * keep_related
    for training, test in parts(folds, evaluation):
        trained = THREADS[training.documents.rows]
        assert set(trained).isdisjoint(THREADS[test.documents.rows]) == keep_related
        inner_threads = set(zip(trained, training.inner_fold, strict=True))
        assert (len(inner_threads) == len(set(trained))) == keep_related


@pytest.mark.parametrize("is_chained", [False, True])
def test_threads_are_said_to_be_whole_only_if_the_groups_allowed_it(is_chained):
    groups = np.arange(len(TEXTS)) % 20 if is_chained else np.array(THREADS) // 5
    holding = HoldingOut.of(TEXTS, label_matrix(LABELS, "abc"), "english", Ties(groups))
    assert ("Each was held out whole" in next(holding.notes())) != is_chained
    folds = replace(folds_of(EvaluationSettings()), ties=Ties(groups))
    assert folds.keeps_kin != is_chained


def test_a_given_test_text_joins_no_two_training_groups_and_is_counted():
    evaluation = EvaluationSettings(split="given")
    splits = ["test" if row % 3 == 2 else "train" for row in range(len(TEXTS))]
    before = folds_of(evaluation, splits=splits)
    after = folds_of(evaluation, [*TEXTS[:2], f"{TEXTS[0]} {TEXTS[3]}", *TEXTS[3:]], splits)
    inner = [parts(folds, evaluation)[0][0].inner_fold.tolist() for folds in (before, after)]
    assert inner[0] == inner[1]
    assert next(repeated_test_texts(before)).startswith("150 of the 150 test texts are related")


def test_a_study_learns_from_reviewed_texts_and_tests_none():
    reviewed, evaluation = np.arange(len(TEXTS)) % 3 == 2, replace(EvaluationSettings(), repeats=2)
    folds = folds_of(evaluation, reviewed=reviewed.tolist())
    splits = [test for _, test in parts(folds, evaluation)]
    tested = np.bincount(np.concatenate([split.tested for split in splits]), minlength=len(TEXTS))
    assert tested.tolist() == (2 * ~reviewed).tolist()
    for split in splits:
        assert reviewed[split.training].mean() == pytest.approx(1 / 3)
        assert set(THREADS[split.training]).isdisjoint(THREADS[split.tested])
