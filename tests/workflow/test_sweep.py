"""One run of the default target, with a candidate of every kind, and what it leaves."""

import shutil
from copy import deepcopy

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.evaluate.study.graph import study_graph
from conceptbag.evaluate.study.model_folds import read_next_steps
from conceptbag.evaluate.study.results import Results
from conceptbag.learn.fold_models import FoldModels
from conceptbag.learn.fold_scores import load_scores
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.precision.deciding import decide
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients, needs
from conceptbag.plan.stages.files import Files
from conceptbag.represent.features import Features
from conceptbag.settings.config import parse_config
from conceptbag.splitting import parts
from conceptbag.splitting.parts import TrainingPart
from invented import WORDS, class_words, make_corpus
from projects import SIZES, Project, Wildcards, assert_refused, conceptbag

KEY = ["representation", "learner", "threshold"]
NAMES = [
    "bow",
    "dor-pre_rm-k20-e2",
    "tcor-sw_gr-xi0.2",
    "bow_mi-k3",
    "ib-k6",
    "pretrained-w.vec-pre",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("with blank") / "a b",
        representations=[
            {"kind": "bow"},
            {"kind": "boc", "prebuild": True, "reduce": "random", "k": 20},
            {"kind": "boc", "context": "tcor-sw", "reduce": "gain-ratio", "xi": 0.2},
            {"kind": "bow", "reduce": "mutual-information", "k": 3},
            {"kind": "ib", "k": 6},
            {"kind": "boc", "context": "pretrained", "model": "w.vec", "prebuild": True},
        ],
        upper_bound=["ib-k6"],
        auto=True,
        learning_curve=[0.5],
    )
    project.texts += make_corpus({"unlabelled": 10}, seed=5)[0]
    project.labels += [[]] * 10
    project.write_corpus()
    project.write_config()
    # A dimension for each class's words, and one for the common words but the first.
    groups = [*map(class_words, range(4)), WORDS[1:120]]
    rows = (f"{w} {'0 ' * i}1{' 0' * (4 - i)}\n" for i, own in enumerate(groups) for w in own)
    (project.folder / "w.vec").write_text("".join(rows))
    project.inspection = conceptbag(project.folder, "inspect", "study.yaml").stdout
    project.said = conceptbag(project.folder, "run", "study.yaml", "--cores", "2").stdout
    return project


def test_the_run_ends_with_the_best_candidates_and_names_the_small_class(project):
    ending = project.said.split("The best candidates of s")[1]
    assert project.table("summary.csv")["representation"][0] in ending
    assert "Not scored, for too few examples: rare" in ending
    assert "results/s/report.html" in ending
    assert len(project.said.splitlines()) <= 30
    assert project.would_make() == set()


def test_inspect_foretells_the_run(project):
    log = min(project.folder.glob(".snakemake/log/*")).read_text()
    jobs = log.rsplit(" steps (100%) done")[0].split()[-1]
    for line in (f"Jobs: {jobs}", "Documents: 71", "Unlabelled: 10", "1 rare: too few examples"):
        assert line in " ".join(project.inspection.split())


def test_the_tables_keep_the_contract_and_agree_with_the_held_out_scores(project):
    scores, summary = project.table("scores.parquet"), project.table("summary.csv")
    predictions = project.table("predictions.parquet")
    assert list(scores)[:12] == [
        *KEY,
        "fold",
        "class",
        "tp",
        "fp",
        "fn",
        "tn",
        "precision",
        "recall",
        "f1",
    ]
    assert set(summary["representation"]) == {*NAMES, "auto"}
    assert len(scores) == len(summary) * 2 * len(SIZES) == 7 * 2 * 2 * len(SIZES)
    rare = scores[scores["class"] == "rare"]
    assert rare[["tp", "f1"]].isna().all(axis=None)
    assert set(rare["status"]) == {"too few examples"}
    truths = {(f"d{row}", name) for row, names in enumerate(project.labels) for name in names}
    assert predictions["truth"].tolist() == [
        pair in truths for pair in zip(predictions["id"], predictions["class"], strict=True)
    ]
    for row in summary.itertuples():
        own = predictions[predictions["representation"] == row.representation]
        assert len(own) == 61 * 3
        folds = [
            [
                fold[column].to_numpy().reshape(-1, 3)
                for column in ("truth", f"predicted_{row.threshold}")
            ]
            for _, fold in own.groupby("fold")
        ]
        for average in ("micro", "macro"):
            expected = [f1_score(*fold, average=average) for fold in folds]
            assert getattr(row, f"{average}_f1") == pytest.approx(np.mean(expected))
            assert getattr(row, f"{average}_f1_sd") == pytest.approx(np.std(expected, ddof=1))
    assert summary["micro_f1"].min() > 0.5
    assert {"breakeven", "breakeven_sd", "accuracy", "accuracy_sd"} <= set(summary)


def test_the_upper_bound_is_marked_and_stands_apart(project):
    bounds = project.table("upper_bounds.csv")
    assert bounds[["tuning", "representation"]].values.tolist() == [
        ["unfair: tuned on the test set", "ib-k6"]
    ]
    assert "unfair" not in (project.results / "summary.csv").read_text()


def test_the_word_tables_show_the_planted_words(project):
    best = project.table("best_words.csv").set_index("class")
    assert all(
        word[:-1] in class_words(2) and word[-1] == "+" for word in best.loc["a/b $(c)", "word_1"]
    )
    assert "'=1+1" in best.index
    clusters = project.table("clusters/ib-k6.csv").set_index("main_class")
    assert len(clusters) == 6
    assert clusters.loc[["a/b $(c)"], "most_frequent_words"].iloc[0].split(", ")[0] in class_words(
        2
    )
    curve = project.table("breakeven_by_features.csv")
    assert {("ib", 6), ("bow_mi", 3), ("dor-pre_rm", 20)} <= set(
        zip(curve["family"], curve["features"], strict=True)
    )


def test_pretrained_vectors_are_found_once_and_again_when_their_file_changes(project):
    warning = dict(project.table("warnings.csv").values)["terms without a vector"]
    assert "no vector for 1 of the" in warning and f'"{WORDS[0]}"' in warning
    assert warning in " ".join(project.inspection.split())
    file = project.folder / "w.vec"
    before = file.read_text()
    file.write_text(before.replace("1", "2"))
    stale = {path for path in project.would_make("summary.csv") if path.endswith(".npz")}
    file.write_text(before)
    assert len(stale) == 1 + 2 * 4 and all("pretrained-w.vec" in path for path in stale)


def test_no_label_is_in_a_path_and_no_artifact_is_a_pickle(project):
    files = list(project.results.rglob("*"))
    assert not [file for file in files if "=1" in file.name or "$(" in file.name]
    for path in (file for file in files if file.suffix == ".npz"):
        with np.load(path, allow_pickle=False) as arrays:
            assert all(arrays[name].dtype != object for name in arrays)


def test_the_saved_model_labels_new_texts(project):
    model = AutoClassifier.load(project.results / "model")
    assert model.classes_.tolist() == sorted(SIZES)
    assert model.classes_[model.predict([" ".join(class_words(2))])[0] == 1].tolist() == [
        "a/b $(c)"
    ]


def test_an_exported_candidate_gives_the_scores_of_its_fold_models(project):
    conceptbag(
        project.folder, "export", "study.yaml", "tcor-sw_gr-xi0.2", "svm-linear", "--cores", "2"
    )
    features = Features.load(project.results / "fold-all/features/tcor-sw_gr-xi0.2.npz")
    fitted = FoldModels.load(project.results / "fold-all/models/tcor-sw_gr-xi0.2/svm-linear.npz")
    expected = [
        rows @ fitted.models[c]["weights"] + fitted.models[c]["bias"]
        for (c,), rows in features.by_class(4)
    ]
    model = AutoClassifier.load(project.results / "export/tcor-sw_gr-xi0.2/svm-linear")
    assert model.model_.score(project.texts[:61])[0] == pytest.approx(
        np.transpose(expected), abs=1e-3
    )
    assert model.model_.held_out.scores.shape == (61, 4)


@pytest.mark.parametrize("folder", ["model", "figures"])
def test_a_users_own_file_among_the_results_is_never_deleted(project, folder):
    own = project.results / folder / "my notes.txt"
    own.write_text("mine")
    assert "Nothing to be done" in conceptbag(project.folder, "run", "study.yaml").stdout
    arguments = ["--forcerun", "save_auto"]
    done = conceptbag(project.folder, "run", "study.yaml", *arguments, check=False)
    assert_refused(done, f'results/s/{folder} .* holds "my notes.txt"')
    assert own.read_text() == "mine"
    own.unlink()
    conceptbag(project.folder, "run", "study.yaml")


def test_any_deleted_table_figure_or_text_comes_back(project, tmp_path):
    copy = Project(tmp_path, **deepcopy(project.study))
    copy.config = project.config
    shutil.copytree(project.folder, tmp_path, dirs_exist_ok=True)
    folders = [copy.results, *(copy.results / own for own in ("figures", "paper", "clusters"))]
    shown = [path for folder in folders for path in folder.glob("*.*") if path.suffix != ".npz"]
    inner = (
        "tokens.parquet",
        "folds.parquet",
        "preprocessing.json",
        "checked.txt",
        ".checksums.json",
    )
    tables = {
        str(path.relative_to(copy.results))
        for path in shown
        if path.is_file() and path.name not in inner
    }
    targets = set(Files(Plan(copy.config, [tmp_path / "study.yaml"])).targets())
    assert {"figures" if "figures/" in own else own for own in tables} <= {
        target.removeprefix("results/s/") for target in targets
    }
    (copy.results / "figures/heat-map.pdf").unlink()
    (copy.results / "paper/references.bib").unlink()
    assert {"figures", "paper/references.bib"} <= copy.would_make()
    assert copy.causes == {"its file heat-map.pdf is missing"}


def test_the_report_draws_the_jobs_that_ran(project):
    graph = study_graph(Results(project.results, parse_config(project.config).studies["s"]))
    jobs = {stage.rule: count for stage, count in graph.jobs.items() if not stage.of_all_documents}
    assert (jobs["take_test_part"], jobs["fit_models"]) == (2, 2 * len(NAMES))
    seeing_tests = {stage.rule for stage, held in graph.holds.items() if held == "test"}
    assert {rule for rule in seeing_tests if not rule.startswith("score_")} == {
        "take_test_part",
        "tune_on_test",
        "review_mistakes",
    }
    assert "fit_models" in (project.results / "figures/study-graph.svg").read_text()


def test_a_mistyped_target_gets_the_nearest(project):
    done = conceptbag(project.folder, "run", "study.yaml", "results/s/sumary.csv", check=False)
    assert_refused(done, "makes no results/s/sumary.csv. The nearest are:\n  results/s/summary.csv")


def test_what_an_earlier_config_left_is_not_announced(project, tmp_path):
    copy = Project(tmp_path, **project.study | {"auto": False})
    shutil.copytree(project.folder, tmp_path, dirs_exist_ok=True)
    said = copy.build("summary.csv").stdout.split("The best candidates")[1]
    assert "Model:" not in said and "Report:" not in said and "auto" not in said
    assert "Left from an earlier config, and no result of this one: results/s/model" in said


@pytest.mark.parametrize("name", NAMES)
def test_a_candidate_that_is_fitted_in_one_job_scores_as_by_its_stages(project, name, monkeypatch):
    monkeypatch.chdir(project.folder)
    plan = Plan(project.config | {"studies": {"s": project.study | {"auto": False}}})
    job, fold = Wildcards(study="s", fold="1"), project.results / "fold-1"
    files = Files(plan).of_needs(needs.stored)(job)
    refitter = Refitter(files, ingredients.described_candidate(plan, job).settings)
    fitted = refitter.fit((name, "svm-linear"), TrainingPart.load(fold / "training.npz"))
    found = refitter.score(fitted, parts.TestPart.load(fold / "test.npz").documents)
    expected = load_scores(fold / f"scores/{name}.npz", "svm-linear", ["scores"])
    assert found.scores == pytest.approx(expected["scores"], abs=1e-4)


def next_steps(project):
    return read_next_steps(Results(project.results, parse_config(project.config).studies["s"]))


def test_the_next_steps_describe_the_saved_model(project):
    steps, auto = next_steps(project), ["auto", "auto", "tuned"]
    assert steps.overview.candidate == auto
    scored = project.table("summary.csv").set_index(KEY).loc[tuple(auto)]
    half, whole = steps.curve.to_dict("records")
    assert whole["macro_f1"] == pytest.approx(scored["macro_f1"])
    assert half["gain"] == pytest.approx(scored["micro_f1"] - half["micro_f1"], abs=1e-8)
    assert half["micro_f1_low"] < half["micro_f1"] < half["micro_f1_high"]
    classes = steps.curve_classes
    assert classes["f1_before"].mean() == pytest.approx(half["macro_f1"])
    assert classes["f1"].mean() == pytest.approx(whole["macro_f1"])
    assert set(steps.label_next["id"]) == {f"d{row}" for row in range(61, 71)}


def test_coverage_is_what_a_folds_model_accepts_of_its_test_part(project):
    folds, decided = project.table("folds.parquet"), []
    for _, tested in folds.groupby("fold"):
        training = folds["row"].drop(tested.index)
        classes = classes_of(project.labels[row] for row in training)
        model = fit_auto(
            ["\n" + project.texts[row] for row in training],
            sparse_labels([project.labels[row] for row in training], classes),
            classes,
            language="english",
        )
        decisions = decide(model, ["\n" + project.texts[row] for row in tested["row"]], 0.85)
        decided += zip(decisions, tested["labels"], strict=True)
    accepted = [(own.labels, truth) for own, truth in decided if own.decision == "accept"]
    right = [label in truth for labels, truth in accepted for label in labels]
    row = project.table("coverage.csv").set_index("precision").loc[0.85]
    assert 0 < len(accepted) < len(decided)
    assert row[:2].tolist() == pytest.approx([len(accepted) / len(decided), np.mean(right)])


def test_a_suspects_score_is_its_mean_over_the_models_that_did_not_see_it(project):
    suspect = next_steps(project).suspects.iloc[-1]
    row, chances = int(suspect["id"][1:]), []
    for fold in project.results.glob("fold-[01]"):
        test = parts.TestPart.load(fold / "test.npz")
        stored = load_scores(fold / "scores/auto.npz", "auto", ["scores", "deciding"])
        column, inner = test.classes.index(suspect["doubted"]), stored["deciding"]["held_out"]
        chances += expit(stored["scores"][test.tested == row, column]).tolist()
        chances += inner["scores"].toarray()[test.training[inner["rows"]] == row, column].tolist()
    mean = np.mean(chances)
    expected = mean if suspect["doubted"] in project.labels[row] else 1 - mean
    assert len(chances) == 2 and suspect["score"] == pytest.approx(expected, rel=1e-3)
