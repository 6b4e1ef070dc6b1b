import numpy as np
import pandas as pd
import pytest

from conceptbag.evaluate.advice.warnings import grid_edges, unlike_thresholds
from conceptbag.splitting.folds import Folds
from invented import make_corpus
from projects import Project


def warnings(chosen=(1, 1, 1), labels=(["a"], ["b"]), thresholds=("zero",)):
    folds = Folds(
        np.arange(2), [], labels, np.arange(2), np.arange(2), dict.fromkeys("ab", "scored"), {}
    )
    summary = pd.DataFrame([(r, t) for r in ("bow", "auto") for t in thresholds])
    key = {"representation": "bow", "learner": "svm", "fold": 0, "gamma": np.nan, "J": 1.0}
    tried = [
        key | {"class": label, "C": C, "chosen": own == C}
        for label, own in enumerate(chosen)
        for C in (1e-9, 1, 10)
    ]
    summary.columns = ["representation", "threshold"]
    return [*unlike_thresholds(folds, summary, 1.0), *grid_edges(pd.DataFrame(tried))]


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ((10, 10, 1), ["Most searches of svm end at the largest C for bow (67%)"]),
        ((1e-9,) * 3, ["Most searches of svm end at the smallest C for bow (100%)"]),
        ((1e-9, 1, 10), []),
    ],
)
def test_a_search_that_mostly_ends_at_an_edge_says_so(chosen, said):
    assert [message.split(". ")[0] for message in warnings(chosen)] == said


def test_rivals_that_may_give_no_label_are_pointed_out():
    labels = (["a"], ["a", "b"])
    assert "Add tuned-or-top" in warnings(labels=labels, thresholds=["tuned"])[0]
    assert not warnings(labels=labels, thresholds=["tuned", "tuned-or-top"])
    assert not warnings(labels=(["a"], []), thresholds=["tuned"])


def test_a_study_names_the_tag_that_it_cannot_predict_and_does_not_give_it(tmp_path):
    project = Project(
        tmp_path, evaluation={"split": "holdout", "validation": 0.5}, learners=["stump"]
    )
    project.texts, labels = make_corpus({"a": 80, "b": 80})
    project.labels = [own + ["odd"] * (row % 2) for row, own in enumerate(labels)]
    project.write_corpus()
    project.build("warnings.csv")
    (message,) = project.table("warnings.csv").query("kind == 'no skill'")["message"]
    assert message.startswith("The candidate bow/stump could not learn odd.")
    own = project.table("scores.parquet").query("threshold == 'tuned' and `class` == 'odd'")
    assert (own["tp"] + own["fp"]).tolist() == [0]
