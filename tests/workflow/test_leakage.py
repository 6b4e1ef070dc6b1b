import re
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import label_matrix
from conceptbag.artifacts import load_record
from invented import WORDS, make_corpus
from projects import SIZES, Project


def fitted_parts(project):
    """Every file of the fold but its test part and the scores for that, byte for byte."""
    paths = sorted((project.results / "fold-0").rglob("*.npz"))
    names = {str(path.relative_to(project.results / "fold-0")): path for path in paths}
    return {
        name: path.read_bytes()
        for name, path in names.items()
        if not re.search("scores|test", name)
    }


def test_changing_the_test_documents_changes_nothing_that_is_fitted(tmp_path):
    project = Project(
        tmp_path,
        evaluation={"split": "given"},
        representations=[
            {"kind": "boc", "reduce": "random", "k": 20},
            {"kind": "boc", "context": "tcor-doc", "reduce": "gain-ratio", "xi": 0.2},
            {"kind": "bow", "reduce": "gain-ratio", "k": 9, "scope": "average"},
            {"kind": "ib", "k": 6, "weighting": "tf-idf"},
        ],
        auto=True,
        learning_curve=[0.5],
    )
    project.config["corpora"]["c"]["split"] = "part"
    parts = ["test" if row % 3 == 0 else "train" for row in range(len(project.texts))]
    project.labels[59] = ["rare"]  # a class that is trained, and at first too small to score
    project.labels[60] = ["NA"]
    project.write_corpus(part=parts)
    project.build("predictions.parquet", "fold-0/curve/0.5/model.npz")
    before, scores = fitted_parts(project), project.table("predictions.parquet")["score"]
    project.texts[::3] = [" ".join(WORDS[-9:]) + text[:60] for text in project.texts[::-3]]
    # Classes leave the test part and enter it, and a test text repeats a later training text.
    project.labels[::3] = [["new"] if row % 2 else ["NA", "rare"] for row in range(21)]
    project.texts[0] = project.texts[58]
    project.write_corpus(part=parts)
    project.build("predictions.parquet", "fold-0/curve/0.5/model.npz")
    assert not project.table("predictions.parquet")["score"].equals(scores)
    assert len(before) == 16
    assert fitted_parts(project) == before

    training = [row for row, part in enumerate(parts) if part == "train"]
    classes = sorted(SIZES)
    alone = AutoClassifier().fit(
        ["\n" + project.texts[row] for row in training],
        label_matrix(project.labels, classes)[training],
    )
    scored = load_record(project.results / "fold-0/scores/auto.npz")["auto/scores"]
    tested = ["\n" + text for text in project.texts[::3]]
    assert expit(scored) == pytest.approx(alone.predict_proba(tested), abs=1e-5)

    project.build("warnings.csv")
    warnings = dict(project.table("warnings.csv").values)
    assert warnings["repeated test texts"].startswith("1 of the 21 test texts repeat")
    sizes, best = Counter(sum(project.labels, [])), project.table("summary.csv").iloc[0]
    assert (
        f"{1 - (sizes['NA'] + sizes['rare']) / sizes.total():.1%} of the labels"
        in warnings["unscored classes"]
    )
    assert best["unscored_label_share"] == pytest.approx(10 / 32)
    assert f"is {best['micro_f1_all_classes']:.3f} in place of" in warnings["unscored classes"]


def test_copies_with_another_ticket_number_score_at_chance_with_like_thresholds(tmp_path):
    project = Project(tmp_path, learners=[{"kind": "svm-linear", "C": [10]}], auto=True)
    texts, rng = make_corpus({"a": 150})[0], np.random.default_rng(0)
    project.texts = [f"Ticket {rng.integers(10**5)}: {text}" for text in texts * 4]
    project.labels = rng.choice(list("abc"), (150, 1)).tolist() * 4
    project.write_corpus()
    project.build("summary.csv", "predictions.parquet")
    summary = project.table("summary.csv").set_index(["representation", "threshold"])
    assert (summary["accuracy"] < 1 / 3 + 3 * np.sqrt(2 / 9 / 150)).all()
    # With one label a document, the rival gives its top class too.
    for candidate in (("bow", "top"), ("auto", "top"), ("auto", "tuned")):
        assert summary.loc[candidate, "micro_f1"] == pytest.approx(
            summary.loc[candidate, "accuracy"]
        )
    given = project.table("predictions.parquet").groupby(["representation", "id"])["predicted_top"]
    assert set(given.sum()) == {1}


def test_shuffled_labels_score_at_chance(tmp_path):
    project = Project(
        tmp_path,
        evaluation={"split": "holdout"},
        representations=[
            {"kind": "boc", "reduce": "gain-ratio", "xi": 0.1},
            {"kind": "ib", "k": 20},
        ],
        learners=[{"kind": "svm-linear", "C": [1]}],
        auto=True,
    )
    project.texts, labels = make_corpus(dict.fromkeys("abcd", 250))
    # A word of its own lets any model that saw a test document recall its label.
    project.texts = [
        f"{text} {WORDS[row % 900]}{WORDS[row // 900]}" for row, text in enumerate(project.texts)
    ]
    project.study["preprocessing"] = {"min_documents": 1}
    project.labels = np.random.default_rng(0).permutation(labels).tolist()
    project.write_corpus()
    project.build("summary.csv")
    accuracy = project.table("summary.csv")["accuracy"]
    assert (abs(accuracy - 0.25) < 3 * np.sqrt(0.25 * 0.75 / 200)).all()
