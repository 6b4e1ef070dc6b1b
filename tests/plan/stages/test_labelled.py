"""Which parts a corpus is labelled in, and what each depends on."""

import gzip
import os
from pathlib import Path

import pytest

from conceptbag.corpora.stream import file_documents
from conceptbag.errors import ConceptbagError, InputError
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients as uses
from conceptbag.plan.stages.labelled import Labelled, files_to_label, part_paths
from conceptbag.plan.stages.recipes import RecipeOf
from projects import Wildcards

PUBMED = (Path(__file__).parents[2] / "corpora/data/hearts.xml").read_bytes()
TABLE = b"body\none\ntwo\n"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c.csv").write_text("body,tags\none,a\n")


def write(files):
    """A number is the size of a file that takes no room, and must not be read."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(b"" if isinstance(content, int) else content)
        if isinstance(content, int):
            os.truncate(name, content)


def plan_of(inbox, **study):
    corpora = {"c": {"path": "c.csv", "text": "body", "labels": "tags"}, "inbox": inbox}
    study = {"corpus": "c", "auto": True, "predict": "inbox"} | study
    return Plan({"corpora": corpora, "studies": {"s": study}})


def ids_by_file(inbox):
    plan = plan_of(inbox)
    settings, files = plan.config.corpora["inbox"], files_to_label(plan, "inbox").values()
    return {
        str(file.path): [each.id for each in file_documents("inbox", settings, file, [])]
        for file in files
    }


def test_a_large_file_is_cut_by_its_size_and_its_pieces_sort_in_order():
    write({"a.csv": 50_000_000, "b.csv": 550_000_001, "n.xml.gz": 120_000_000})
    paths = part_paths(plan_of({"path": "[ab].csv", "text": "body"}), "s", "inbox")
    assert len(paths) == 1 + 12 and paths == sorted(paths)
    assert paths[1].endswith("-01-of-12.parquet")
    assert len(part_paths(plan_of({"path": "n.xml.gz"}), "s", "inbox")) == 1


def test_any_name_gives_a_part_of_its_own_that_a_parquet_reader_sees():
    names = ["x/a.csv", "y/a.csv", "x/_a.csv", "x/{a} =b.csv", "x/日本", "x/" + "n" * 250]
    write(dict.fromkeys(names, TABLE))
    paths = part_paths(plan_of({"path": "[xy]/*", "text": "body"}), "s", "inbox")
    own = {path.removeprefix("results/s/labelled/inbox/") for path in paths}
    assert len(own) == len(names)
    assert all(name[0].isalnum() and name.isascii() and len(name) < 120 for name in own)


def test_one_more_listed_file_changes_no_recipe_and_no_new_file_is_read(monkeypatch):
    write({"a.csv": TABLE, "b.csv": TABLE})
    before, after = (plan_of({"path": p, "text": "body"}) for p in (["b.csv"], ["a.csv", "b.csv"]))
    (name,) = files_to_label(before, "inbox")
    job = Wildcards(study="s", corpus="inbox", file=name, piece="")
    with monkeypatch.context() as patch:
        patch.setattr("conceptbag.plan.cache.content_hashes._file_hash", None)
        parts = [
            RecipeOf(plan, "label_part", (uses.file_or_piece,))(job) for plan in (before, after)
        ]
    assert parts[0].as_json() == parts[1].as_json()
    without = plan_of({"path": "b.csv"}, predict=[])
    for ingredient in (uses.results, uses.page):
        assert ingredient(after, job) == ingredient(without, job)


def test_a_folder_of_tables_is_its_tables_and_rows_are_numbered_in_each():
    others = {"in/README.md": b"About these.", "in/.old/z.csv": TABLE, "in/empty.csv": b"\r\n"}
    write({"in/a.csv": TABLE, "in/more/b.csv.gz": gzip.compress(TABLE)} | others)
    assert ids_by_file({"path": "in", "text": "body"}) == {
        "in/a.csv": ["1", "2"],
        "in/empty.csv": [],
        "in/more/b.csv.gz": ["1", "2"],
    }


@pytest.mark.parametrize("path", ["nlm", "nlm/*"])
def test_what_lies_beside_pubmeds_files_gets_no_part(path):
    others = ["nlm/README.txt", "nlm/pubmed26n0001.xml.gz.md5", "nlm/pubmed26n0001_stats.html"]
    write({"nlm/pubmed26n0001.xml.gz": gzip.compress(PUBMED)} | dict.fromkeys(others, b"x"))
    assert list(ids_by_file({"path": path, "format": "medline"})) == ["nlm/pubmed26n0001.xml.gz"]


def test_pubmeds_files_are_not_taken_for_one_text_each():
    write({"nlm/pubmed26n0001.xml.gz": gzip.compress(PUBMED)})
    with pytest.raises(InputError, match="Set corpora.inbox.format to medline"):
        ids_by_file({"path": "nlm"})


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("mail/*", {"mail/may": ["1.txt", "2.txt"], "mail/june": ["3.txt"]}),
        ("mail/may/*.txt", {"mail/may": ["may/1.txt", "may/2.txt"]}),
        ("mail/june/*.txt", {"mail/june": ["3.txt"]}),
    ],
)
def test_files_that_are_one_text_each_are_labelled_together(path, expected):
    write(dict.fromkeys(["mail/may/1.txt", "mail/may/2.txt", "mail/june/3.txt"], b"Dear all"))
    assert ids_by_file({"path": path, "format": "folders"}) == expected


def test_a_labelled_corpus_gives_every_row_and_a_fault_names_the_file_and_the_key():
    write({"x/a.csv": b"body,tags\none,a\ntwo,\n", "y/a.csv": b"subject\nthree\n"})
    keys = {"text": "body", "labels": "tags", "single_label": True}
    assert ids_by_file({"path": "x/a.csv"} | keys) == {"x/a.csv": ["1", "2"]}
    with pytest.raises(InputError, match='y/a.csv has no column "body".*corpora.inbox.text'):
        ids_by_file({"path": "?/a.csv"} | keys)


def test_only_files_that_a_run_has_made_are_stale():
    write({"a.csv": 60_000_000})
    plan = plan_of({"path": "a.csv", "text": "body"})
    first = part_paths(plan, "s", "inbox")[0]
    cut = first.replace("labelled", "cut").replace("-1-of-2", "")
    stale = [cut.replace("a.csv", "b.csv"), first.replace("-1-of-2", "-1-of-3")]
    write(dict.fromkeys([first, cut, "results/s/labelled/inbox/joined.parquet", *stale], b""))
    assert Labelled(plan).stale("s", "inbox") == stale


@pytest.mark.parametrize(
    ("path", "study", "message"),
    [
        ("c.csv", {"auto": False}, "predict labels with the study's automatic model.*auto to true"),
        ("c.csv", {"predict": ["inbx"]}, 'predict is "inbx", but the corpora are: c, inbox'),
        ("in/*.csv", {}, r"in/\*.csv matches no file.*corpora.inbox.path"),
        ("huge.csv", {}, "20,001 jobs, and the limit is 20,000"),
    ],
)
def test_refusals(monkeypatch, path, study, message):
    monkeypatch.setattr("conceptbag.plan.stages.labelled._PIECE_BYTES", 1)
    write({"huge.csv": 20_001})
    with pytest.raises(ConceptbagError, match=message):
        part_paths(plan_of({"path": path, "text": "body"}, **study), "s", "inbox")
