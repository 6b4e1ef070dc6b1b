"""The store of decisions, as a file that must outlive its program."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.cli.pile import read_pile
from conceptbag.corpora.decisions.places import store_beside
from conceptbag.corpora.decisions.store import Store
from conceptbag.errors import InputError, WriteError
from corpora.decisions.decided import decide

FLAGS = {"text": ["body"], "title": "subject"}
# It writes more than SQLite's cache holds, so the file itself is changed before the kill.
KILLED_WHILE_WRITING = """
import os, sqlite3, sys
store = sqlite3.connect(sys.argv[1])
store.execute("PRAGMA cache_size = 1")
store.execute("UPDATE decisions SET note = hex(zeroblob(100000))")
os.kill(os.getpid(), 9)
"""


def test_a_store_of_version_1_gives_what_it_gave(tmp_path):
    """The fixture is never made again."""
    file = shutil.copytree(Path(__file__).parent / "version-1", tmp_path / "kept") / "messages.csv"
    before = store_beside(file).read_bytes()
    _, corpus, _ = read_labelled([file], FLAGS, "english")
    assert corpus.labels == [
        ["card"],
        ["refund"],
        ["delivery"],
        ["card", "delivery"],
        [],
        None,
        None,
    ]
    assert (
        "Decisions from messages.csv.decisions.sqlite: 5 read; 1 left unlabelled, since they only "
        "rule a class out; 1 kept for texts that are no longer in the corpus."
    ) in corpus.notes
    pile = read_pile([file], FLAGS, "english", None)
    assert (pile.order(), pile.skipped(), pile.gone) == ([1, 0, 2, 3, 4], [5], 1)
    assert [pile.pick(row) for row in (1, 0, 3)] == ["random", "chosen", "searched"]
    assert pile.decisions(3)[0].note == "på svenska"
    assert store_beside(file).read_bytes() == before


def test_a_write_that_was_killed_is_rolled_back(tmp_path):
    first, path = decide(tmp_path / "a.csv", "one", ["x"]), store_beside(tmp_path / "a.csv")
    before = path.read_bytes()
    subprocess.run([sys.executable, "-I", "-S", "-c", KILLED_WHILE_WRITING, path], check=False)
    assert path.read_bytes() != before
    with closing(Store(path)) as store:
        assert store.unread() == [first]


def test_one_program_sees_what_another_adds(tmp_path):
    with closing(Store(store_beside(tmp_path / "a.csv"))) as store:
        store.check_writable()
        assert (store.unread(), list(tmp_path.iterdir())) == ([], [])
        first = decide(tmp_path / "a.csv", "one", ["x"])
        assert store.unread() == [first]
        second = decide(tmp_path / "a.csv", "two", [])
        assert (store.unread(), store.unread()) == ([second], [])


def test_a_full_disk_loses_nothing_and_says_so(tmp_path):
    first = decide(tmp_path / "a.csv", "one", ["x"])
    with closing(Store(store_beside(tmp_path / "a.csv"))) as store:
        store._open().execute("PRAGMA max_page_count = 4")
        with pytest.raises(WriteError, match="disk is full. Free some space"), store.writing():
            store.add(first._replace(token="long", text="word " * 10_000))
        with store.writing():
            store.add(first._replace(token="short"))
        assert [each.token for each in store.unread()] == [first.token, "short"]


def test_a_folder_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(WriteError, match="elsewhere with --corrections"):
        Store(tmp_path / "absent" / "a.decisions.sqlite").check_writable()


def test_a_store_that_was_moved_away_is_not_written(tmp_path):
    first = decide(tmp_path / "a.csv", "one", ["x"])
    with closing(Store(store_beside(tmp_path / "a.csv"))) as store:
        store.unread()
        store.path.rename(tmp_path / "elsewhere")
        with pytest.raises(InputError, match="was moved"), store.writing():
            store.add(first._replace(token="next"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 2", "version 2, and this conceptbag knows version 1. Upgrade"),
        ("PRAGMA application_id = 7", "is not a store of decisions"),
        (None, "It is damaged"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(tmp_path, change, message):
    decide(tmp_path / "a.csv", "one", ["x"])
    path = store_beside(tmp_path / "a.csv")
    if change:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(change)
    else:
        path.write_text("id,labels\n" * 100)
    before = path.read_bytes()
    with closing(Store(path)) as store, pytest.raises(InputError, match=message):
        store.unread()
    assert path.read_bytes() == before
