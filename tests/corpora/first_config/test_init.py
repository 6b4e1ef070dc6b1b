import re
from pathlib import Path

import pytest
import typer
import yaml
from typer.testing import CliRunner

from conceptbag.cli.init import init
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import locate
from conceptbag.corpora.vocabularies import mesh_descriptors
from conceptbag.corpora.vocabularies.formats import forget_entries
from conceptbag.errors import ConceptbagError
from conceptbag.plan.inspection import describe_plan
from conceptbag.plan.plan import Plan
from conceptbag.settings.config import parse_config

COLUMNS = ("--text", "text", "--labels", "label")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(init)

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


def written(path="conceptbag.yaml"):
    """The study of a config, and the corpus that it finds from its own folder."""
    config = parse_config(yaml.safe_load(Path(path).read_bytes()))
    (study,) = config.studies.values()
    settings = config.corpora[study.corpus]
    source = locate("mine", settings, Path("resources"), [Path(path).parent])
    return study, load_corpus("mine", settings, source)


def table(rows, words=1):
    return "text,label\n" + "".join(f"{'word ' * words},c{row % 2}\n" for row in range(rows))


def test_without_flags_the_columns_are_listed(run, write):
    path = write("a.csv", 'Export\n\nid;body;tags\n1;Paper jam;\n2;"Slow" page;web\n')
    listing = "id    1\n  body  Paper jam\n  tags  web\n.*--text"
    assert re.search(listing, run(path))
    with pytest.raises(ConceptbagError, match=listing):
        run(path, "--text", "body")
    assert not Path("conceptbag.yaml").exists()


def test_swapped_columns_get_a_warning(run, write):
    path = write("a.csv", "text,label\n" + "".join(f"text {row},c{row % 2}\n" for row in range(9)))
    assert "swapped?" not in run(path, *COLUMNS)
    assert "swapped?" in run(path, "--text", "label", "--labels", "text", "--force")


def test_the_flags_reach_the_config(run, write):
    write("my data/2024.csv", "x;'caf\xe9;ja';no#yes;train\ny;b;no;test\n".encode("cp1252"))
    output = run(
        *("my data/2024.csv", "-o", "my configs/a.yaml", "--no-header", "--quote", "'"),
        *("--title", 1, "--text", 2, "--labels", 3, "--label-separator", "#", "--split", 4),
        *("--encoding", "cp1252", "--language", "German"),
    )
    study, corpus = written("my configs/a.yaml")
    assert (corpus.full_texts()[0], corpus.labels[0]) == ("x\ncafé;ja", ["no", "yes"])
    assert (study.preprocessing.language, study.evaluation.split) == ("german", "given")
    assert "conceptbag run 'my configs/a.yaml'" in output


@pytest.mark.parametrize("name", ["no.csv", "日本語.csv", "a: #b.csv", "1e3.csv", "~x.csv"])
def test_any_file_name_gives_a_valid_config(run, write, name):
    write(name, table(4))
    run(name, *COLUMNS)
    assert len(written()[1]) == 4


@pytest.mark.parametrize(
    ("rows", "words", "representations", "learners"),
    [
        (20, 30, 4, ["svm-linear", "svm-rbf"]),
        (2_001, 30, 4, ["svm-linear"]),
        (12_001, 3, 2, ["svm-linear"]),
    ],
)
def test_the_study_suits_the_corpus(run, write, rows, words, representations, learners):
    run(write("a.csv", table(rows, words)), *COLUMNS)
    study, _ = written()
    assert study.auto
    assert study.curve_shares == ([0.125, 0.25, 0.5] if rows < 12_000 else [])
    assert len(study.representations) == representations
    assert [learner.kind for learner in study.learners] == learners
    assert (study.learners[0].C == (1,)) == (rows > 12_000)
    assert (study.preprocessing.min_words, study.preprocessing.min_documents) == (0, "auto")


def test_a_pubmed_export_gets_its_frequent_headings(run, write):
    topics = ["Stroke"] * 4 + ["Stents"] * 3 + ["Rare"]
    records = [
        f"PMID- {pmid}\nAB  - Text\nMH  - *Searched For\nMH  - *{topic}\nMH  - Humans\n"
        for pmid, topic in enumerate(topics, 1)
    ]
    output = run(write("pubmed-set.txt", "\n".join(records)))
    assert written()[1].labels == [["Stroke"]] * 4 + [["Stents"]] * 3
    assert "none of the headings as a major topic: 1." in output


def test_folders_need_no_flags(run, write):
    write("texts.csv/a/1", "x")
    write("texts.csv/b/2", "y")
    assert "Read 2 documents in 2 classes" in run("texts.csv")
    assert written()[1].labels == [["a"], ["b"]]
    with pytest.raises(ConceptbagError, match="inside the corpus"):
        run("texts.csv", "-o", "texts.csv/a.yaml")


def test_nothing_is_overwritten_unasked(run, write):
    path, config = write("a.csv", table(4)), write("conceptbag.yaml", "mine")
    with pytest.raises(ConceptbagError, match="--force"):
        run(path, *COLUMNS)
    with pytest.raises(ConceptbagError, match="the corpus itself"):
        run(path, *COLUMNS, "-o", path, "--force")
    assert (config.read_text(), path.read_text()) == ("mine", table(4))
    assert "kept as conceptbag.old.yaml" in run(path, *COLUMNS, "--force")
    assert len(written()[1]) == 4
    run(path, *COLUMNS, "--force")  # its own, so there is nothing to keep
    assert [old.read_text() for old in Path().glob("conceptbag.old*")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("absent.csv", *COLUMNS), "absent.csv does not exist"),
        (("a.csv", "--text", "body", "--labels", "label"), "are: text, label. Set --text."),
        (("a.csv", *COLUMNS, "--delimiter", "::"), "^--delimiter: A delimiter is one character"),
        (("a.csv", *COLUMNS, "--language", "en"), "Use: none, arabic"),
        (("a.csv", *COLUMNS), "at least two classes"),
        (("a.nbib",), "too few MeSH headings"),
    ],
)
def test_faults_are_named(run, write, arguments, message):
    write("a.csv", table(1))
    write("a.nbib", "PMID- 1\nAB  - Text\n")
    with pytest.raises(ConceptbagError, match=message):
        run(*arguments)


@pytest.mark.parametrize(
    ("cells", "thresholds"),
    [
        (["a", "b"], ("top",)),
        (["a", "a;b"], ("zero", "tuned", "tuned-or-top")),
        (["a", "[]"], ("zero", "tuned")),
    ],
)
def test_every_candidate_may_give_as_many_labels_as_the_automatic_model(
    run, write, cells, thresholds
):
    path = write("a.csv", "text,label\n" + "".join(f"words,{cell}\n" for cell in cells * 3))
    run(path, *COLUMNS, "--label-separator", ";")
    assert written()[0].thresholds == thresholds


def test_a_second_config_in_a_folder_gets_results_of_its_own(run, write):
    def names(*arguments, config="conceptbag.yaml"):
        said = run(*arguments, *COLUMNS, "-o", config)
        raw = yaml.safe_load(Path(config).read_bytes())
        assert f"into results/{next(iter(raw['studies']))}\n" in said
        return [*raw["corpora"], *raw["studies"]]

    first, second = write("a.csv", table(4)), write("other/a.csv", table(6))
    assert names(first) == ["a", "first-look"]
    assert names(second, config="second.yaml") == ["a-2", "first-look-2"]
    write("results/first-look/summary.csv", "")
    assert names(first, "--force") == ["a", "first-look"]
    assert names(write("b.csv", table(8)), "--force") == ["b", "first-look-3"]


@pytest.fixture
def records(write):
    headings = ["*Myocarditis", "*Cardiomyopathies", "Myocarditis", "*Stroke"]
    records = [
        f"PMID- {pmid}\nLA  - eng\nAB  - Text\nMH  - {heading}\nMH  - Female\n"
        for pmid, heading in enumerate(headings, 1)
    ]
    others = ["PMID- 5\nLA  - eng\nAB  - Not indexed\n", "PMID- 6\nLA  - ger\nMH  - *Stroke\n"]
    return write("records.nbib", "\n".join(records + others))


def test_all_headings_means_minor_ones_too(run, records):
    assert "add --major-only" in run(records, "--headings", "all")
    assert "headings: all\n    major_only: false\n" in Path("conceptbag.yaml").read_text()
    assert written()[1].labels == [
        ["Female", "Myocarditis"],
        ["Cardiomyopathies", "Female"],
        ["Female", "Myocarditis"],
        ["Female", "Stroke"],
    ]
    assert "add --major-only" not in run(records, "--headings", "all", "--major-only", "--force")
    assert written()[1].labels == [["Myocarditis"], ["Cardiomyopathies"], ["Stroke"]]


@pytest.mark.parametrize("flag", ["--mesh-tree", "--vocabulary"])
def test_the_records_outside_a_subtree_are_negatives(run, records, data, write, flag):
    write("mesh/desc.xml", (data / "descriptors.xml").read_bytes())
    arguments = (records, "--subtree", "C14.280.238", flag, "mesh/desc.xml", "-o", "configs/a.yaml")
    assert "outside the subtree are negatives" in run(*arguments)
    inside = [["Myocarditis"], ["Cardiomyopathies"]]
    assert written("configs/a.yaml")[1].labels == [*inside, [], [], None]
    assert "negatives" not in run(*arguments, "--others", "drop", "--force")
    assert written("configs/a.yaml")[1].labels == inside


def test_zero_and_false_are_values(run, records, data):
    tree = ("--subtree", "Cardiomyopathies", "--mesh-tree", data / "descriptors.xml")
    run(records, *tree, "--depth", 0, "--no-major-only", "--no-require-abstract")
    assert written()[1].labels == [["Cardiomyopathies"]] * 3 + [[], None, []]
    run(records, *tree, "--no-require-abstract", "--languages", "eng", "--force")
    assert written()[1].ids == ["1", "2", "3", "4", "5"]


def test_a_subtree_needs_mesh(run, records, data):
    with pytest.raises(ConceptbagError, match="needs MeSH's tree file.*--mesh-tree"):
        run(records, "--subtree", "C14", "--vocabulary", data / "animals.ttl")
    with pytest.raises(ConceptbagError, match="absent.ttl was not found.*--vocabulary"):
        run(records, "--headings", "all", "--vocabulary", "absent.ttl")


def test_a_vocabulary_is_parsed_once(run, records, data, monkeypatch):
    paths, read = [], mesh_descriptors.read
    monkeypatch.setattr(mesh_descriptors, "read", lambda path: paths.append(path) or read(path))
    forget_entries()
    file = data / "descriptors.xml"
    run(records, "--subtree", "C14.280", "--vocabulary", file, "--mesh-tree", file)
    assert paths == [file]


@pytest.mark.parametrize(
    ("last", "threshold"), [("c0", "top"), ("c0;c1", "tuned-or-top"), ("[]", "tuned")]
)
def test_many_classes_get_the_label_tree(run, write, last, threshold):
    rows = "".join(f"words,c{row}\n" for row in range(301))
    path, names = write("a.csv", f"text,label\n{rows}words,{last}\n"), write("v.tsv", "c0\tzero")
    assert len(run(path, *COLUMNS, "--label-separator", ";", "--vocabulary", names)) < 1_200
    study, _ = written()
    assert [learner.kind for learner in study.learners] == ["label-tree"]
    assert [each.kind for each in study.representations] == ["bow", "boc"]
    assert study.thresholds == (threshold,)


def test_short_messages_are_kept_and_their_loss_is_explained(run, write):
    rows = "text,label\n" + "".join(f"{'z' * (row + 4)} printer,c{row % 2}\n" for row in range(12))
    rows += "not me,c0\n12345,c1\n???,c0\n"
    assert 'signs alone, such as "12345": 2.' in run(write("a.csv", rows), *COLUMNS)
    raw = yaml.safe_load(Path("conceptbag.yaml").read_bytes())

    def inspected():
        return "\n".join(describe_plan(Plan(raw, [Path("conceptbag.yaml").absolute()])))

    assert inspected().count("Documents:          15\n") == 2
    raw["studies"]["first-look"]["preprocessing"] |= {"language": "english", "min_words": 1}
    assert re.search("3 with only numbers, signs or stop words.*min_words to 0", inspected())
    write("a.csv", "text,label\n1,c0\n2,c1\n")
    with pytest.raises(ConceptbagError, match="all 2 texts are digits or signs alone"):
        inspected()
    with pytest.raises(ConceptbagError, match='digits or signs alone, such as "1".*Check --text'):
        run("a.csv", *COLUMNS, "--force")
