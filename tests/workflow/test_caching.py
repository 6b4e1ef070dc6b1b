"""What is built, and what is built again."""

import os
import shutil
from contextlib import contextmanager
from copy import deepcopy
from importlib.metadata import version

import pytest

from conceptbag.corpora.corpus import read_corpus
from projects import Project, copy_of_checkout

TABLES = {"summary.csv", "scores.parquet", "fold_scores.csv", "classes.csv", "by_examples.csv"}
MAPPED = "dor_rm-k10-e2"


def in_fold(*names):
    return {f"fold-0/{name}.npz" for name in names}


def models(*representations, learner="stump"):
    """With the scores that follow from them."""
    fitted = in_fold(*(f"models/{name}/{learner}" for name in representations))
    return fitted | in_fold(*(f"scores/{name}" for name in representations))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("project"),
        checkout=copy_of_checkout(tmp_path_factory.mktemp("checkout")),
        representations=[{"kind": "bow"}, {"kind": "boc", "reduce": "random", "k": [10]}],
        learners=["stump"],
        evaluation={"split": "holdout"},
        preprocessing={"stop_list": "stop.txt"},
    )
    (project.folder / "stop.txt").write_text("the\n")
    project.build("fold-0/models/bow/stump.npz")
    project.first_files = {
        str(path.relative_to(project.results))
        for path in project.results.rglob("*.*")
        if path.is_file() and path.suffix not in (".log", ".json")
    }
    project.build("summary.csv")
    shutil.rmtree(project.folder / ".snakemake")  # as after copying: the results must know
    return project


@pytest.fixture
def project(built):
    study = deepcopy(built.study)
    yield built
    built.study.clear()
    built.study.update(study)


@contextmanager
def appended(path, text, seconds_older=0):
    """The change keeps the file's time or sets it back, which Snakemake alone would miss."""
    before, times = path.read_bytes(), (path.stat().st_atime_ns, path.stat().st_mtime_ns)
    path.write_bytes(before + text.encode())
    os.utime(path, ns=(times[0], times[1] - seconds_older * 10**9))
    try:
        yield
    finally:
        path.write_bytes(before)
        os.utime(path, ns=times)


FROM_TOKENS = (
    {"tokens.parquet", "preprocessing.json", "folds.parquet", "checked.txt"}
    | in_fold("training", "test", "bow", "concepts/dor", "features/bow", f"features/{MAPPED}")
    | models("bow", MAPPED)
    | TABLES
)


def test_naming_one_file_builds_only_what_it_needs(project):
    assert project.first_files == {"tokens.parquet", "folds.parquet"} | in_fold(
        "training", "bow", "features/bow", "models/bow/stump"
    )
    assert project.would_make("summary.csv") == set()


def test_one_more_k_or_learner_recomputes_no_artifact(project):
    project.study["representations"][1]["k"].insert(0, 20)
    project.study["learners"].insert(0, "adaboost")
    new = "dor_rm-k20-e2"
    expected = (
        in_fold(f"features/{new}") | models(new) | models("bow", MAPPED, new, learner="adaboost")
    )
    assert project.would_make("summary.csv") == expected | TABLES | {"checked.txt"}


def test_a_changed_stop_list(project):
    with appended(project.folder / "stop.txt", "babak\n"):
        assert project.would_make("summary.csv") == FROM_TOKENS
    assert project.causes == {"the file stop.txt has changed"}


def test_a_changed_corpus_with_an_older_time(project):
    with appended(project.folder / "my texts.csv", "new,text,NA\n", seconds_older=100):
        assert project.would_make("summary.csv") == FROM_TOKENS | {"results/corpora/c.parquet"}
    assert project.causes == {"the file my texts.csv has changed"}


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("reduce/random_mapping.py", in_fold(f"features/{MAPPED}") | models(MAPPED) | TABLES),
        ("text/language/smart_stop_list.py", FROM_TOKENS),
        ("learn/stumps.py", models("bow", MAPPED) | TABLES),
        ("evaluate/study/tables.py", TABLES),
        ("corpora/readers/table.py", FROM_TOKENS | {"results/corpora/c.parquet"}),
        ("represent/bottleneck.py", set()),
        ("settings/corpus.py", FROM_TOKENS | {"results/corpora/c.parquet"}),
    ],
)
def test_a_changed_source_file(project, module, expected):
    with appended(project.checkout / "workflow/lib/conceptbag" / module, "CHANGED = True\n"):
        assert project.would_make("summary.csv") == expected
    assert project.causes == ({"the code of conceptbag has changed"} if expected else set())


def test_a_changed_setting(project):
    project.study["evaluation"] = {"split": "holdout", "beta": 2}
    assert project.would_make("summary.csv") == models("bow", MAPPED) | TABLES
    assert project.causes == {"the key studies.s.evaluation.beta was 1.0 and is now 2.0"}


def test_a_changed_key_of_the_corpus(project, monkeypatch):
    monkeypatch.setitem(project.config["corpora"]["c"], "label_separator", "{/}")
    assert "results/corpora/c.parquet" in project.would_make("summary.csv")
    assert project.causes == {"the key corpora.c.label_separator was ; and is now ?∕?"}


def test_comments_and_file_times_change_nothing(project):
    workflow = project.checkout / "workflow"
    for file in (workflow / "scripts/fit_models.py", project.folder / "my texts.csv"):
        file.touch()
    with appended(workflow / "lib/conceptbag/limits.py", "\n\n# A comment.\n"):
        assert project.would_make("summary.csv") == set()


def test_another_version_of_a_library(project, tmp_path, monkeypatch):
    nltk_version = version("nltk")
    (tmp_path / "nltk-99.dist-info").mkdir()
    (tmp_path / "nltk-99.dist-info/METADATA").write_text("Name: nltk\nVersion: 99\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert project.would_make("summary.csv") == FROM_TOKENS
    assert project.causes == {f"the library nltk was {nltk_version} and is now 99"}


def test_a_half_rebuilt_copy_goes_on_whatever_its_file_times(project, tmp_path):
    copy = Project(tmp_path, project.checkout, **deepcopy(project.study))
    shutil.copytree(project.folder, tmp_path, dirs_exist_ok=True)
    copy.study["preprocessing"]["min_documents"] = 2
    copy.build("fold-0/scores/bow.npz", f"fold-0/features/{MAPPED}.npz", "checked.txt")
    shutil.rmtree(tmp_path / ".snakemake")
    for file in tmp_path.rglob("*"):
        os.utime(file, (1e9, 1e9))
    assert copy.would_make("summary.csv") == models(MAPPED) | TABLES


def test_the_graphs_name_the_stages_and_their_files(project):
    dag = project.run("results/s/summary.csv", "--dag").stdout
    assert dag.count('label = "fit_models') == 2
    assert f"representation: {MAPPED}" in dag
    rules = project.run("results/s/summary.csv", "--rulegraph", "mermaid-js").stdout
    assert all(rule in rules for rule in ("read_corpus", "build_concepts", "score_study"))


def test_changed_corrections_read_the_corpus_again(tmp_path):
    project, target = Project(tmp_path), "results/corpora/c.parquet"
    project.config["corpora"]["c"]["corrections"] = ["fixed.csv"]
    (tmp_path / "fixed.csv").write_text("id,labels\nd0,rare\n")
    project.run(target)
    with appended(tmp_path / "fixed.csv", "d1,rare\n"):
        project.run(target)
    assert read_corpus(tmp_path / target).labels[:2] == [["rare"], ["rare"]]
