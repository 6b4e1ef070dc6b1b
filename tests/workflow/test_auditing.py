"""The DAG, as someone who audits a study sees it."""

import re
from collections import defaultdict

import pytest

from conceptbag.corpora.corpus import read_corpus
from projects import CHECKOUT, Project, run
from toy_encoders import make_encoder

FITTING = ("weight_words", "build_concepts", "rank_features", "fit_")


def graph_of(project):
    """Each node's label, and the nodes that its arrows lead to."""
    dot = project.run("--dag").stdout
    labels, arrows = dict(re.findall(r'(\d+)\[label = "(.*?)"', dot)), defaultdict(list)
    for source, target in re.findall(r"(\d+) -> (\d+)", dot):
        arrows[labels[source]].append(labels[target])
    return list(labels.values()), arrows


def reached(arrows, nodes):
    found = set()
    while nodes := {later for node in nodes for later in arrows[node]} - found:
        found |= nodes
    return found


@pytest.fixture
def project(tmp_path):
    make_encoder(tmp_path / "toy")
    return Project(
        tmp_path,
        representations=[
            {"kind": "bow"},
            {"kind": "boc", "reduce": "gain-ratio", "xi": 0.2},
            {"kind": "encoder", "model": "toy"},
        ],
        learners=["stump", "svm-linear"],
        auto={"encoder": "toy"},
        learning_curve=[0.5],
    )


def test_every_node_has_its_own_label_and_no_test_document_reaches_a_fit(project):
    labels, arrows = graph_of(project)
    assert len(set(labels)) == len(labels)
    assert r"fit_models\nfold: 1\nlearner: stump\nrepresentation: bow\nstudy: s" in labels
    tests = [label for label in labels if label.startswith("take_test_part")]
    after_tests = reached(arrows, tests)
    assert len(tests) == 2 and any(label.startswith("write_report") for label in after_tests)
    assert not [label for label in after_tests if label.startswith(FITTING)]
    # Nor does it go round by the whole corpus: a fit reads from its own fold's jobs alone.
    for source, targets in arrows.items():
        for target in (own for own in targets if own.startswith(FITTING)):
            assert re.findall(r"fold: \w+", source) == re.findall(r"fold: \w+", target)
            assert source.startswith((*FITTING, "take_training_"))


def test_the_graph_shows_it_when_the_test_texts_are_fitted_on(project):
    project.study["fit_on"] = "corpus"
    arrows = graph_of(project)[1]
    after_test = reached(arrows, [r"take_test_part\nfold: 0\nstudy: s"])
    assert r"weight_words\nbag: bow\nfold: 0\nstudy: s" in after_test


def test_the_graph_of_files_says_what_each_rule_reads(project):
    graph = project.run("--filegraph").stdout
    scoring = graph.split(">score_models<")[1].split("</table>")[0]
    assert "fold-{fold}/models/{representation}/{learner}.npz" in scoring
    assert "The fitted representation" in scoring and "function" not in graph


@pytest.mark.parametrize("prefix", ["", "results/inner/"])
def test_a_rule_of_the_host_workflow_may_make_the_corpus(tmp_path, prefix):
    project = Project(tmp_path)
    (tmp_path / "my texts.csv").rename(tmp_path / "raw.txt")
    project.config["corpora"]["c"]["path"] = "made/texts.csv"
    project.write_config()
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\n'
        f'module conceptbag:\n    snakefile: "{CHECKOUT}/workflow/Snakefile"\n    config: config\n'
        f'    prefix: "{prefix}"\n'
        "use rule * from conceptbag as conceptbag_*\n"
        'rule prepare:\n    input: "raw.txt"\n    output: "made/texts.csv"\n'
        '    shell: "cp {input} {output}"\n'
    )
    target = f"{prefix}results/corpora/c.parquet"
    command = [project.command()[0], "-m", "snakemake", target, "--cores", "1"]

    def documents():
        run(command, tmp_path)
        return len(read_corpus(tmp_path / target))

    assert documents() == 61
    assert (tmp_path / prefix / "results/corpora/.recipes/c.parquet.json").exists()
    assert "Nothing to be done" in run([*command, "--dry-run"], tmp_path).stdout
    with (tmp_path / "raw.txt").open("a") as file:
        file.write("new,one more text,NA\n")
    assert documents() == 62
