import numpy as np
import pandas as pd
import pytest
from scipy import stats

from conceptbag.errors import ConfigError
from conceptbag.evaluate.advice.learning_curve import curve_tables
from conceptbag.evaluate.stats.bootstrap import resample_f1
from conceptbag.evaluate.stats.gains import Gain, Verdict, control_family
from conceptbag.evaluate.stats.sampling import Sampled, document_ratios
from conceptbag.evaluate.study.across_studies import rank_table
from conceptbag.evaluate.study.comparisons import Comparisons
from conceptbag.evaluate.study.named_pairs import comparison_table
from conceptbag.io import layout
from conceptbag.settings.config import parse_config
from report.staged import documents, stage

BOW, DOR = {"kind": "bow"}, {"kind": "boc"}


def pairs(compare, **study):
    study = {
        "representations": [BOW, DOR],
        "learners": ["svm-linear", "stump"],
        "auto": True,
    } | study
    raw = {"corpus": "c", "compare": compare, "thresholds": ["zero", "tuned"]} | study
    config = parse_config({"corpora": {"c": {"path": "a.csv"}}, "studies": {"s": raw}})
    return [" ".join(map("/".join, pair)) for pair in config.studies["s"].pairs]


def test_like_meets_like():
    assert pairs(["dor", "bow"], learners="stump") == [
        "dor/stump/zero bow/stump/zero",
        "dor/stump/tuned bow/stump/tuned",
    ]
    assert pairs([["auto/tuned", "bow"]]) == [
        "auto/auto/tuned bow/svm-linear/tuned",
        "auto/auto/tuned bow/stump/tuned",
    ]
    assert pairs([["stump/zero", "svm-linear"], ["bow/svm-linear/zero", "stump"]]) == [
        "bow/stump/zero bow/svm-linear/zero",
        "dor/stump/zero dor/svm-linear/zero",
    ]
    assert pairs([["bow/stump/zero", "dor/svm-linear/tuned"]]) == [
        "bow/stump/zero dor/svm-linear/tuned"
    ]


@pytest.mark.parametrize(
    ("compare", "study", "message"),
    [
        ([["bow", "doc"]], {}, 'compare: "doc" names no candidate.*bow, dor, auto'),
        ([["bow", "bow"]], {}, "make no pair"),
        ([["bow", "dor", "auto"]], {}, "should be pairs"),
        ([], {"evaluation": {"split": "time"}}, "needs corpora.c.date"),
        ([], {"evaluation": {"split": "given", "repeats": 2}}, "nothing to draw"),
    ],
)
def test_what_is_refused(compare, study, message):
    with pytest.raises(ConfigError, match=message):
        pairs(compare, **study)


def test_holms_correction_on_paper():
    raw = [0.04, np.nan, 0.01, 0.03, 0.005]
    found = control_family(
        [Gain(1, 1, 1, p, Verdict.CLEAR if p == p else Verdict.UNTESTED) for p in raw]
    )
    assert [gain.p for gain in found] == pytest.approx(
        [0.06, np.nan, 0.03, 0.06, 0.02], nan_ok=True
    )
    assert [gain.verdict.name[0] for gain in found] == list("DUCDC")


def test_the_overlap_on_paper():
    """The variances are 0.0001 and 0.0003 / 3, so Satterthwaite gives 4 / (1 / 100 + 1 / 2)."""
    own = Sampled(np.array([0.01, 0.01, 0.04]), np.tile([0.01, 0.03], 500), 101, 1 / 3)
    gain = own.over(Sampled(np.zeros(3), np.zeros(1000), 101, 1 / 3))
    reach = stats.t.ppf(0.975, 4 / 0.51) * 0.0002**0.5
    assert (gain.low, gain.high) == pytest.approx((0.02 - reach, 0.02 + reach))


def test_a_share_with_a_binomials_variance_has_wilsons_interval():
    error = (0.9 * 0.1 / 50) ** 0.5
    share = Sampled(np.full(3, 0.9), np.tile([0.9 - error, 0.9 + error], 500), 10**9, 0.5)
    expected = stats.binomtest(45, 50).proportion_ci(method="wilson")
    assert share.interval() == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("evaluation", "ratio"),
    [
        ({"folds": 3}, 1 / 2),
        ({"folds": 5, "repeats": 2}, 1 / 4),
        ({"split": "holdout", "repeats": 3}, None),
    ],
)
def test_the_ratio_is_that_of_test_to_training_documents(tmp_path, evaluation, ratio):
    results = stage(tmp_path, documents({"a": 60, "b": 60}), evaluation=evaluation)
    tested = len(results.first_repeat.tested)
    assert results.drawing.test_to_training == pytest.approx(ratio or tested / (120 - tested))


def test_folds_that_disagree_widen_every_interval(tmp_path):
    """One fold's model is useless, which no resampling of the documents shows."""
    skills = iter([0.0] * 2 + [5.0] * 4)
    results = stage(
        tmp_path,
        documents({"a": 300, "b": 300}),
        lambda *_: next(skills),
        representations=[BOW],
        thresholds="zero",
    )
    scores = pd.read_parquet(results.folder / "scores.parquet").query("`class` == 'a'")["f1"]
    least = 2 * (scores.var() / 2) ** 0.5  # two of the paper's standard errors, less its 1/J
    comparisons = Comparisons(results)
    curve = curve_tables(results)[0]
    overall = comparisons.standing().intervals[0]["micro_f1"]
    assert curve.loc[0, ["micro_f1_low", "micro_f1_high"]].tolist() == pytest.approx(overall)
    own = comparisons.model_by_class().loc["a"]
    recall = document_ratios(results.held_out(results.model), "zero", results.drawing)[
        "micro_recall"
    ]
    for low, high in (overall, recall.interval(), (own.f1_low, own.f1_high)):
        assert high - low > least > 0.3


def test_the_same_answers_in_five_repeats_are_no_surer_than_in_one():
    rng = np.random.default_rng(0)
    truth = rng.random((300, 2)) < 0.4
    given, rows = truth ^ (rng.random(truth.shape) < 0.2), np.tile(np.arange(300), 5)
    fold_of = np.concatenate([3 * repeat + rng.permutation(300) % 3 for repeat in range(5)])
    (once,) = resample_f1(truth, [given], rows[:300], fold_of[:300], 0)
    (often,) = resample_f1(truth[rows], [given[rows]], rows, fold_of, 0)
    assert often.micro.std() == pytest.approx(once.micro.std(), rel=0.1)


def test_a_planted_difference_is_found_overall_and_in_its_class_alone(tmp_path):
    results = stage(
        tmp_path,
        documents({"=hard": 150, "NA": 120, "even": 90, "few": 6}),
        lambda representation, name: 0.3 if (representation, name) == ("bow", "=hard") else 1.5,
        representations=[BOW, DOR],
        thresholds="zero",
        compare=["dor", "bow"],
        evaluation={"repeats": 3},
    )
    table = comparison_table(results).set_index(["measure", "class"])
    summary = results.table(layout.SUMMARY).set_index("representation")
    for measure in ("micro_f1", "macro_f1"):
        values = table.loc[(measure, ""), ["first_value", "second_value"]].tolist()
        assert values == pytest.approx(summary.loc[["dor", "bow"], measure].tolist())
    classes = table.loc["f1"]
    assert table.loc[("micro_f1", ""), "verdict"] == Verdict.CLEAR
    assert classes["verdict"].tolist() == [Verdict.CLEAR, *[Verdict.NOISE] * 2, Verdict.UNTESTED]
    assert classes["documents"].tolist() == [150, 120, 90, 6]
    assert classes.loc["=hard", "p_corrected"] == pytest.approx(3 * classes.loc["=hard", "p"])
    means = results.class_scores.query("representation == 'bow'").set_index("class")["f1"]
    assert classes["second_value"].tolist() == pytest.approx(means[classes.index].tolist())
    assert results.table(layout.BY_EXAMPLES)["test_labels"].sum() == pytest.approx(2 * 366, abs=4)


def test_each_threshold_of_one_model_has_its_own_figures(tmp_path):
    results = stage(
        tmp_path,
        documents({"a": 60, "b": 45}),
        lambda *_: 0.6,
        representations=[BOW, DOR],
        thresholds=["zero", "top"],
        compare=[["dor", "bow"], ["dor/top", "dor/zero"]],
    )
    table = comparison_table(results).query("measure == 'micro_f1'")
    summary = results.table(layout.SUMMARY)
    names = summary[["representation", "learner", "threshold"]].agg("/".join, axis=1)
    expected = summary.set_index(names)["micro_f1"]
    assert len(table) == 3 and expected.nunique() == 4
    for side in ("first", "second"):
        assert table[f"{side}_value"].tolist() == pytest.approx(expected[table[side]].tolist())


def summaries(scores, thresholds):
    return {
        study: pd.DataFrame(
            {"representation": list("abcd")[: len(own)], "learner": "l", "threshold": threshold}
        ).assign(micro_f1=own, macro_f1=own)
        for (study, own), threshold in zip(scores.items(), thresholds, strict=True)
    }


@pytest.mark.parametrize("thresholds", [["top"] * 3, ["top", "tuned", "top"]])
def test_mean_ranks_with_friedmans_and_nemenyis_tests(thresholds):
    scores = {"x": [0.9, 0.8, 0.7, 1.0], "y": [0.5, 0.6, 0.5], "z": [0.3, 0.2, 0.1]}
    table = rank_table(summaries(scores, thresholds), dict.fromkeys(scores, "micro_f1"))
    micro = table.query("measure == 'micro_f1'")
    assert micro["representation"].tolist() == ["a", "b", "c"]
    assert micro["mean_rank"].tolist() == pytest.approx([4.5 / 3, 5 / 3, 8.5 / 3])
    assert micro[["score_y", "rank_y"]].values.tolist() == [[0.5, 2.5], [0.6, 1], [0.5, 2.5]]
    expected = stats.friedmanchisquare(*zip(*scores.values(), strict=False)).pvalue
    assert micro["friedman_p"].iloc[0] == pytest.approx(expected)
    # Demšar's Table 5 has 2.343 for three methods.
    assert micro["critical_difference"].iloc[0] == pytest.approx(2.343 * (2 / 3) ** 0.5, abs=1e-3)
