import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.artifacts import save_record
from conceptbag.evaluate.held_out import HeldOut, Truth
from conceptbag.evaluate.study.predictions import predictions_table
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.io import layout
from conceptbag.learn.fold_scores import FoldScores
from conceptbag.represent.kinds.words import Words
from conceptbag.settings.study import EvaluationSettings, Study
from conceptbag.splitting.folds import Folds


def test_classes_that_only_a_model_has_count_as_hits_or_false_alarms(tmp_path):
    labels, rows = [["seen"], ["seen"], ["unseen"], ["seen"]], np.arange(4)
    statuses = {"seen": "scored", "unseen": "too few examples"}
    folds = Folds(rows, list("wxyz"), labels, rows, np.array([-1, 0, 0, 0]), statuses, {})
    scores = csr_array(([1.0, 0.0, 2.0], [0, 2, 1], [0, 2, 3, 3]), (3, 3), np.float32)
    stored = FoldScores(scores, scores > 9, np.zeros(3), 1, ["absent", "unseen", "seen"])
    own = Study("c", evaluation=EvaluationSettings("given"), representations=(Words(),))
    study = Results(tmp_path / "results/s", own)
    folds.save(study.path(layout.FOLDS))
    part = {"classes": ["seen"], "training": rows[:1], "tested": rows[1:]}
    save_record(study.path(layout.TEST), part)
    save_record(study.path(layout.TEST_SCORES, representation="bow"), stored.entries("svm-linear"))
    results = list(study.all_held_out())

    predictions_table(study)(tmp_path / "predictions.parquet")
    predictions = pd.read_parquet(tmp_path / "predictions.parquet")
    assert predictions[["id", "class", "truth", "score", "predicted_top"]].values.tolist() == [
        ["x", "seen", True, 0, False],
        ["x", "absent", False, 1, True],
        ["y", "unseen", True, 2, True],
        ["z", "seen", True, -np.inf, False],
    ]
    found = StudyScores(results, statuses, ["zero"], 1)
    (fold,) = found.by_fold().to_dict("records")
    assert (fold["micro_f1"], fold["micro_f1_all_classes"], fold["p_at_1"]) == (0, 2 / 5, 1 / 3)
    # One of the two true labels is listed. The other ties with y's false one for the last place.
    assert fold["breakeven_crossing"] == (1 + 1 / 2) / 2
    assert found.by_examples().loc[0, ["band", "precision", "recall"]].tolist() == ["none", 0.5, 1]


def test_a_withheld_class_is_not_the_top_that_a_text_falls_back_on():
    scores = np.array([[-0.1, -0.9, -0.5], [-0.1, 0.3, -0.5]])
    truth = Truth.of(list("abc"), csr_array(scores > 0), np.ones(3, int))
    result = HeldOut("r", "l", 0, truth, scores, csr_array(scores > 0), 1, withheld=[0])
    assert result.decisions("tuned-or-top").toarray().tolist() == [[0, 0, 1], [0, 1, 0]]
    assert result.decisions("top").toarray().tolist() == [[1, 0, 0], [0, 1, 0]]
