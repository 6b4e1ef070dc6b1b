"""A researcher's config: groups, repeats, a time split, own methods and named comparisons."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from lxml import html
from pypdf import PdfReader

from conceptbag import AutoClassifier
from invented import make_corpus
from projects import Project, assert_refused, conceptbag, run

AWKWARD = r"\input{x} 5% a_b & $c #1 ~^ <i>|--"
NEAREST = """from sklearn.neighbors import KNeighborsClassifier

class Nearest(KNeighborsClassifier):
    pass
"""
BAYES = {"kind": "sklearn", "estimator": "sklearn.naive_bayes.ComplementNB"}


def write_vectors(project, scale=1):
    noise = np.random.default_rng(0).standard_normal((len(project.labels), 2))
    vectors = scale * (noise + [[3 * ("NA" in own), 3 * ("=1+1" in own)] for own in project.labels])
    table = pd.DataFrame({"id": [f"d{row}" for row in range(len(noise))], "vector": list(vectors)})
    table[:-1][::-1].to_parquet(project.folder / "mine.parquet")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    own = {"kind": "sklearn", "estimator": "my_methods.Nearest", "params": {"n_neighbors": [1, 5]}}
    project = Project(
        tmp_path_factory.mktemp("paper"),
        representations=[{"kind": "bow"}, {"kind": "vectors", "path": "mine.parquet"}],
        learners=[BAYES, own],
        thresholds="tuned",
        evaluation={"folds": 2, "repeats": 2},
        compare=[["vectors-mine", "bow"]],
    )
    project.texts, project.labels = make_corpus({"NA": 40, "=1+1": 40, AWKWARD: 42})
    project.labels[-2:] = [[], []]
    rows = np.random.default_rng(0).permutation(122)
    dates = (np.datetime64("2024-01-01") + rows).tolist()
    project.write_corpus(who=rows // 3, when=[f"{day:%d/%m/%Y}" for day in dates])
    project.config["corpora"]["c"] |= {"group": "who", "date": "when"}
    project.config["studies"]["t"] = project.study | {
        "learners": [BAYES],
        "evaluation": {"split": "time", "folds": 2},
        "compare": [],
        "learning_curve": [0.5],
    }
    (project.folder / "my_methods.py").write_text(NEAREST)
    write_vectors(project)
    timed = [f"results/t/{name}.csv" for name in ("suspect_labels", "learning_curve", "label_next")]
    own = [
        f"results/s/{name}" for name in ("report.html", "paper/tables.tex", "predictions.parquet")
    ]
    project.run(*own, *timed, "results/_across/ranks.csv")
    return project


def test_no_group_is_in_two_folds_of_a_repeat(project):
    who = pd.read_csv(project.folder / "my texts.csv").set_index("id")["who"]
    tested = project.table("predictions.parquet")[["fold", "id"]].drop_duplicates()
    assert tested["fold"].nunique() == 4 and (tested["id"].value_counts() == 2).all()
    by_group = tested.groupby([tested["fold"] // 2, tested["id"].map(who)])
    assert by_group["fold"].nunique().max() == 1


def test_own_methods_are_scored_tuned_and_compared(project):
    summary = project.table("summary.csv").set_index(["representation", "learner"])["micro_f1"]
    assert len(summary) == 4 and summary.min() > 0.6
    tried = project.table("tuning.parquet").query("learner == 'Nearest'")
    assert set(tried["params"]) == {'{"n_neighbors": 1}', '{"n_neighbors": 5}'}
    table = project.table("comparisons.csv")
    micro = table.query("measure == 'micro_f1'")
    assert micro["difference"].tolist() == pytest.approx(
        (summary["vectors-mine"] - summary["bow"])[["ComplementNB", "Nearest"]].tolist(), abs=1e-6
    )
    assert set(table["class"].dropna()) == {AWKWARD, "'=1+1", "NA"}
    page = html.parse(project.results / "report.html")
    assert f"{abs(micro['difference'].iloc[0]):.3f}" in page.xpath("string(//*[@id='pair-table'])")
    assert AWKWARD in page.xpath("string(//*[@id='pair-2'])")
    assert "120 documents" in page.xpath("string(//*[@id='answer'])")


def test_the_studies_stand_side_by_side(project):
    ranks = pd.read_csv(project.folder / "results/_across/ranks.csv").query("measure == 'micro_f1'")
    timed = pd.read_csv(project.folder / "results/t/summary.csv").set_index("representation")
    assert ranks["score_t"].tolist() == timed.loc[ranks["representation"], "micro_f1"].tolist()
    assert ranks["mean_rank"].sum() == 3


def test_the_methods_follow_the_config(project):
    methods = (project.results / "paper/methods.md").read_text()
    parts = (
        "2-fold cross-validation, repeated 2 times",
        "with the same “who” were never in both",
        "Holm, 1979",
    )
    for said in (*parts, "n_neighbors = 1 or 5", "scikit-learn 1."):
        assert said in methods
    cited = set(re.findall(r"cite\{(\w+)", (project.results / "paper/methods.tex").read_text()))
    listed = re.findall(r"@\w+\{(\w+)", (project.results / "paper/references.bib").read_text())
    assert cited and all(listed.count(key) == 1 for key in cited)
    assert (
        r"| \\input{x} 5% a_b \& \$c \#1 \~^ \<i\>\|-- | 40 |"
        in (project.results / "paper/tables.md").read_text()
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_it_all_compiles_and_labels_stay_text(project, tmp_path):
    files = [project.results / "paper" / name for name in ("methods.tex", "tables.tex")]
    files += [project.folder / "results/_across/ranks.tex"]
    body = "".join(rf"\input{{{file}}}" for file in files)
    body += rf"\noindent\includegraphics[width=5cm]{{{project.results}/figures/heat-map.pdf}}"
    start = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx}"
    start += r"\usepackage{tabularx}"
    (tmp_path / "a.tex").write_text(rf"{start}\begin{{document}}{body}\end{{document}}")
    run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"], tmp_path)
    assert "Overfull" not in (tmp_path / "a.log").read_text("latin-1")
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    assert "".join(text.split()).count("".join(AWKWARD.split())) >= 3


def test_an_edited_paragraph_of_methods_is_not_made_anew(project):
    methods, tables = (project.results / "paper" / name for name in ("methods.md", "tables.md"))
    written = methods.read_text()
    methods.write_text(f"{written} Our own sentence.")
    tables.rename(tables.with_suffix(".old"))
    done = conceptbag(project.folder, "run", "study.yaml", "results/s/paper/tables.md", check=False)
    tables.with_suffix(".old").rename(tables)
    assert_refused(done, "methods.md has been edited")
    assert methods.read_text().endswith("Our own sentence.")
    methods.write_text(written)


def test_only_what_depends_on_a_change_reruns(project):
    def remade():
        return {name for name in project.would_make("summary.csv") if name.startswith("fold-")}

    project.study["evaluation"]["repeats"] = 3
    (project.folder / "my_methods.py").write_text(NEAREST + "\n__version__ = '2'\n")
    names = remade()
    project.study["evaluation"]["repeats"] = 2
    (project.folder / "my_methods.py").write_text(NEAREST)
    old = {name for name in names if not name.startswith(("fold-4", "fold-5"))}
    assert len(names - old) == 2 * 12
    assert old == {
        f"fold-{fold}/{name}.npz"
        for fold in range(4)
        for own in ("bow", "vectors-mine")
        for name in (f"models/{own}/Nearest", f"scores/{own}")
    }
    write_vectors(project, scale=2)
    names = remade()
    write_vectors(project)
    assert len(names) == 4 * 5 and all("vectors-mine" in name for name in names)


def test_export_keeps_a_linear_learner_and_says_why_not_the_others(project):
    def export(*candidate):
        project.write_config()
        return conceptbag(
            project.folder, "export", "study.yaml", *candidate, "--study", "s", check=False
        )

    assert_refused(export("bow", "Nearest"), "Nearest cannot be exported.*pickle")
    assert_refused(export("vectors-mine", "ComplementNB"), "made elsewhere")
    assert export("bow", "ComplementNB").returncode == 0
    model = AutoClassifier.load(project.results / "export/bow/ComplementNB")
    assert model.suggest(project.texts[:1], 1)[0][0][0] == "NA"
