import shutil
import zipfile

import pytest

from conceptbag.errors import InputError


@pytest.fixture
def reviews(write):
    write("my reviews/README", "About these files")
    write("my reviews/good/.DS_Store", b"\xff\x00")
    write("my reviews/good/1.txt", "Fine\r\nfilm")
    write("my reviews/good/both.txt", "Mixed")
    write("my reviews/NA/both.txt", "Mixed")
    return write("my reviews/NA/1.txt", "\ufeffDull").parents[1]


def test_a_folder_a_class(load, reviews):
    corpus = load(reviews)
    assert corpus.ids == ["NA/1.txt", "NA/both.txt", "good/1.txt"]
    assert corpus.texts == ["Dull", "Mixed", "Fine\nfilm"]
    assert corpus.labels == [["NA"], ["NA", "good"], ["good"]]
    assert corpus.notes == [
        "Hidden and system files skipped: 1.",
        "Files outside the class folders skipped: 1.",
        "Copies of a file in further folders, merged into one document: 1.",
    ]


def test_a_copy_under_yes_and_no_is_not_one_text_with_both(load, write):
    write("marks/0/a.txt", "Mixed")
    assert load(write("marks/1/a.txt", "Mixed").parents[1]).labels == [["0"], ["1"]]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
@pytest.mark.parametrize("root", [".", "my reviews"])
def test_an_archive_reads_as_its_folder(load, reviews, tmp_path, kind, root):
    start = reviews if root == "." else tmp_path
    archive = shutil.make_archive(str(tmp_path / "packed"), kind, start, root)
    assert load(tmp_path / archive) == load(reviews)


def test_an_archive_writes_nothing(load, tmp_path):
    path = tmp_path / "inner" / "a.zip"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("../outside/1.txt", "one")
        archive.writestr("a\\2.txt", "two")
    assert load(path).texts == ["one", "two"]
    assert set(tmp_path.rglob("*")) == {path.parent, path}


def test_train_and_test_folders_give_the_split(load, write, tmp_path):
    write("Training/a/1", "x")
    write("set-test/a/1", "x")
    corpus = load(tmp_path)
    assert (corpus.splits, corpus.labels) == (["train", "test"], [["a"], ["a"]])
    write("dev/a/1", "x")
    with pytest.raises(InputError, match='"dev" beside its train and test'):
        load(tmp_path)


def test_train_and_test_can_be_classes(load, write, tmp_path):
    write("train/1", "rails")
    write("test/2", "exam")
    assert load(tmp_path).labels == [["test"], ["train"]]


def test_a_link_back_up_is_not_followed(load, reviews):
    (reviews / "good" / "loop").symlink_to(reviews)
    assert len(load(reviews)) == 3


def test_faults_name_the_file(load, write, reviews):
    write("my reviews/good/2.txt", b"caf\xe9")
    with pytest.raises(InputError, match="good/2.txt in my reviews is not utf-8.*mine.encoding"):
        load(reviews)
    with pytest.raises(InputError, match="a.tar.gz: it is damaged"):
        load(write("a.tar.gz", "no archive"))
    with pytest.raises(InputError, match="not a folder"):
        load(write("a.dat", "text"))


def post(number, groups, body="Body"):
    return (
        f"Xref: host {groups}\nNewsgroups: {groups}\nSubject: Post\n {number}\n"
        f"Message-ID: <{number}@example.org>\n\n{body}\n"
    )


def test_cross_posts_are_one_document_with_no_headers(load, write, tmp_path):
    write("sci.med/1", post(1, "sci.med,sci.space"))
    write("sci.space/9", post(1, "sci.med,sci.space"))
    write("sci.space/2", post(2, "sci.space, sci.med,alt.other", "Subject: quoted"))
    write("sci.space/3", post(3, "sci.space", f"{'A' * 50}\n{'B' * 51}\n{'C' * 51} c"))
    corpus = load(tmp_path, format="newsgroups", drop_binary_lines=True)
    assert corpus.titles == ["Post 1", "Post 2", "Post 3"]
    assert corpus.texts == ["Body", "Subject: quoted", f"{'A' * 50}\n{'C' * 51} c"]
    assert corpus.labels == [["sci.med", "sci.space"], ["sci.med", "sci.space"], ["sci.space"]]


def test_posts_in_a_given_split_stay_as_filed(load, write, tmp_path):
    write("train/a/1", post(1, "a,b"))
    write("test/b/1", post(1, "a,b"))
    assert load(tmp_path, format="newsgroups").labels == [["b"], ["a"]]


def test_ohsumed_folders(load, write, tmp_path):
    for name in ("training/C01/01", "training/C02/01", "test/C01/02"):
        write(name, f"Title {name[-1]}.\n Abstract.\n")
    corpus = load(tmp_path, format="ohsumed")
    assert (corpus.ids, corpus.labels) == (["02", "01"], [["C01"], ["C01", "C02"]])
    assert corpus.full_texts()[0] == "Title 2.\nAbstract."
    assert load(tmp_path, format="ohsumed", single_label=True).ids == ["02"]
