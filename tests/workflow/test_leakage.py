import numpy as np

from conceptbag.artifacts import load_record, split_record
from invented import WORDS, make_corpus
from projects import Project

# What each artifact holds about the test documents themselves. All the rest is fitted.
ABOUT_TEST_DOCUMENTS = {"counts", "weights", "matrix", "scores", "tuned_decisions", "test_labels"}


def fitted_parts(project):
    parts = {}
    for path in sorted((project.results / "fold-0").rglob("*.npz")):
        record, arrays = load_record(path), {}
        rest = split_record(
            {key: record[key] for key in record.keys() - ABOUT_TEST_DOCUMENTS}, arrays
        )
        parts[path] = (rest, {name: array.tobytes() for name, array in arrays.items()})
    return parts


def test_changing_the_test_documents_changes_nothing_that_is_fitted(tmp_path):
    project = Project(
        tmp_path,
        evaluation={"split": "given"},
        representations=[
            {"kind": "boc", "reduce": "random", "k": 20},
            {"kind": "boc", "context": "tcor-doc", "reduce": "gain-ratio", "xi": 0.2},
            {"kind": "ib", "k": 6, "weighting": "tf-idf"},
        ],
        auto=True,
    )
    project.config["corpora"]["c"]["split"] = "part"
    parts = ["test" if row % 3 == 0 else "train" for row in range(len(project.texts))]
    project.write_corpus(part=parts)
    project.build("predictions.parquet")
    before, scores = fitted_parts(project), project.table("predictions.parquet")["score"]
    project.texts[::3] = [" ".join(WORDS[-9:]) + text[:60] for text in project.texts[::-3]]
    project.labels[::3] = project.labels[::-3]
    project.write_corpus(part=parts)
    project.build("predictions.parquet")
    assert not project.table("predictions.parquet")["score"].equals(scores)
    assert len(before) == 12
    assert fitted_parts(project) == before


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
