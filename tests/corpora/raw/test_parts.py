"""Several files, a pattern, or a folder or an archive of tables, are read as one corpus."""

import shutil
import zipfile

import pandas as pd
import pytest

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.errors import InputError

PLAIN = {"text": "text", "labels": "label"}
ROWS = pd.DataFrame({"text": list("uvwxyz"), "label": ["1", "b"] * 3})


@pytest.fixture
def folder(write):
    write("export/a.csv.gz", ROWS[:2].to_csv(index=False))
    path = write(
        "export/b.jsonl", ROWS[2:4].replace("1", 1.0).to_json(orient="records", lines=True)
    )
    ROWS[4:5].to_excel(path.with_name("c.xlsx"), index=False)
    ROWS[5:].replace("1", "1.0").to_parquet(path.with_name("d.parquet"))
    return path.parent


@pytest.mark.parametrize("form", ["list", "pattern", "folder", "zip", "gztar"])
def test_the_parts_give_the_corpus_of_one_table(load, write, folder, form):
    path = {"list": sorted(folder.iterdir()), "pattern": [folder / "a*", folder / "*"]}.get(form)
    if not path:
        write("export/README.md", "About")
        write("export/log.csv", "time,user\n1,2\n")
        path = folder if form == "folder" else shutil.make_archive(str(folder), form, folder)
    corpus = load(path, **PLAIN)
    assert sorted(zip(corpus.texts, corpus.labels, strict=True)) == [
        (t, [x]) for t, x in ROWS.values
    ]
    assert corpus.ids == list("123456")
    if form in ("folder", "zip"):
        assert all(name in " ".join(corpus.notes) for name in ("README.md", "log.csv"))


def test_ids_and_spellings_hold_across_files(load, write):
    files = [write("a.csv", "id,text,label\n7,x,1\n"), write("b.csv", "id,text,label\n7,y,1.0\n")]
    corpus = load(files, **PLAIN)
    assert (corpus.ids, corpus.labels) == (["7", "7#2"], [["1"], ["1"]])


def test_an_error_names_its_file(load, write, folder):
    with pytest.raises(InputError, match=r"\*.tsv matches no file.*corpora.mine.path"):
        load([folder / "a.csv.gz", folder / "*.tsv"], **PLAIN)
    write("export/e.csv", "body,label\nx,a\n")
    with pytest.raises(InputError, match='export/e.csv has no column "text"'):
        load(folder / "*", **PLAIN)
    with pytest.raises(InputError, match='e.csv in export has no column "text"'):
        load(folder, **PLAIN)


def test_a_pattern_leaves_out_the_corrections_and_lock_files(load, write):
    path = write("[old] a.csv", "text,label\nx,a\ny,a\n")
    write("~$a.csv", "\0")
    fixed = write("fixed.csv", "text,labels\ny,b\n")
    for name in (path, path.with_name("*.csv")):
        assert load(name, corrections=fixed, **PLAIN).labels == [["a"], ["b"]]


def test_the_files_names_may_give_the_split_or_the_labels(load, write):
    files = [write(f"{name}.csv", "text\nx\n") for name in ("train-01", "dev", "my_test")]
    corpus = load(files, text="text", labels="file")
    assert corpus.splits == ["train", "train", "test"]
    assert corpus.labels == [["train-01"], ["dev"], ["my_test"]]
    assert load(files[:2], text="text").splits == [None, None]


def test_a_folders_name_may_give_the_labels(load, write, tmp_path):
    for name in "ab":
        write(f"{name}/1.json", f'{{"text": "of {name}"}}')
    corpus = load(tmp_path, text="text", labels="folder")
    assert (corpus.texts, corpus.labels) == (["of a", "of b"], [["a"], ["b"]])


def test_a_zip_of_one_table_is_not_one_text(load, write, tmp_path):
    folder = write("in/all.jsonl", ROWS.to_json(orient="records", lines=True)).parent
    path = tmp_path / shutil.make_archive(str(folder), "zip", folder)
    with pytest.raises(InputError, match="all.jsonl in in.zip looks like JSON.*format to table"):
        load(path)
    with pytest.raises(InputError, match="text +u\n.*\nGive --text"):
        read_labelled([path], {}, "none")


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("{}.nbib", "PMID- {0}\nAB  - text {0}\nMH  - *c{0}\n"),
        ("{}.txt", "__label__c{0} text {0}\n"),
        ("{}.tsv", "text {0}\t<x:c{0}>\n"),
        ("{}.ris", "TY  - GEN\nAB  - text {0}\nKW  - c{0}\nER  - \n"),
        ("c{}/a.txt", "text {0}"),
    ],
)
def test_any_format_may_come_in_several_files(write, name, record):
    files = [write(name.format(number), record.format(number)) for number in (1, 2)]
    flags = (
        {"format": "folders"} if "/" in name else {"headings": ["all"]} if "nbib" in name else {}
    )
    corpus = read_labelled(files, flags, "none")[1]
    assert corpus.texts == ["text 1", "text 2"]
    assert [own[0][-2:] for own in corpus.labels] == ["c1", "c2"]
    assert corpus.ids in (["1", "2"], ["c1/a.txt", "c2/a.txt"])


def test_several_folders_are_classes_or_hold_them(load, write, tmp_path):
    for name in ("2025/a/1", "2025/b/1", "2026/a/1", "2026/b/2"):
        write(name, name)
    assert load(tmp_path / "2025/*").labels == [["a"], ["b"]]
    corpus = load(tmp_path / "20*")
    assert sorted(zip(corpus.texts, corpus.labels, strict=True)) == [
        (name, [name[5]]) for name in ("2025/a/1", "2025/b/1", "2026/a/1", "2026/b/2")
    ]
    assert len(set(corpus.ids)) == 4


def test_a_file_for_each_annotator_gives_each_text_once(load, write):
    write("export/a.csv", "id,text,label\n1,x,['a']\n2,y,[]\n3,z,[]\n")
    write("export/b.csv", "id,text,label\n1,x,[]\n2,y,['b']\n3,z,\n")
    corpus = load(write("export/unknown.csv", "").parent, **PLAIN)
    assert (corpus.ids, corpus.labels) == (["1", "2", "3"], [["a"], ["b"], []])


def test_a_side_file_does_not_undo_the_split(load, write, tmp_path):
    for name, header in (("classes", "n,name"), ("test", "text,label"), ("train", "text,label")):
        write(f"{name}.csv", f"{header}\nx,a\n")
    assert load(tmp_path, **PLAIN).splits == ["test", "train"]


def test_a_pattern_that_matches_folders_and_their_files_reads_each_once(load, folder):
    assert load(folder / "**", **PLAIN).texts == ROWS.text.tolist()


@pytest.mark.parametrize("pattern", ["*", "*/*", "**/*.txt"])
def test_a_pattern_over_class_folders_keeps_the_classes_and_the_split(write, tmp_path, pattern):
    for name in ("test/a/1.txt", "train/a/2.txt", "train/b/3.txt"):
        write(name, name)
    corpus = read_labelled([tmp_path / pattern], {}, "none")[1]
    assert (corpus.labels, corpus.splits) == ([["a"], ["a"], ["b"]], ["test", "train", "train"])


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("text\tlabel\nx\ta\n", "a table"),
        ("%0 Book\n%T One\n", "EndNote"),
        ("See\n@book{a, title={One}}\n", "BibTeX"),
    ],
)
def test_a_file_that_looks_like_records_is_a_text_only_among_texts(load, write, content, kind):
    folder = write("in/a/1.txt", content).parents[1]
    write("in/README", "About")
    with pytest.raises(InputError, match=f"a/1.txt in in looks like {kind}"):
        load(folder)
    write("in/b/2.txt", "Plain")
    assert read_labelled([folder], {}, "none")[1].texts == [content.strip(), "Plain"]


@pytest.mark.parametrize("flags", [{}, PLAIN])
@pytest.mark.parametrize(("good", "bad"), [(b"x,a", b"y,a"), ("é".encode(), b"\xff\xff")])
def test_a_damaged_zip_is_refused_in_words(write, tmp_path, flags, good, bad):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("é.csv", "text,label\nx,a\n")
    path = write("a.zip", (tmp_path / "a.zip").read_bytes().replace(good, bad))
    with pytest.raises(InputError, match="Cannot read .*a.zip"):
        read_labelled([path], flags, "none")
