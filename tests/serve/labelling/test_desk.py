"""Nothing is lost or doubled, whatever the order of the requests."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import requests
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.corpora.decisions.places import store_beside
from invented import make_corpus, write_table
from serve.labelling.desks import Reader, labelling, stored
from serve.served import PATIENCE, problem_of
from warm.python import warm_python


def test_a_request_that_comes_again_is_stored_once(file):
    with labelling(file, text=["body"]) as reader:
        answer = reader.answer(["card"])
        with ThreadPoolExecutor(4) as pool:
            screens = list(pool.map(lambda _: reader.post("decide", answer).json(), range(4)))
        assert {screen["text"]["id"] for screen in screens} == {"2"}
        undoing = {"token": "undo", "undoes": answer["token"]}
        assert [reader.post("undo", undoing).json()["text"]["id"] for _ in "12"] == ["1", "1"]
        reader.post("decide", answer)  # late, after its undo
        assert reader.get("progress").json()["read"] == 0
    assert [each.token for each in stored(file)] == [answer["token"], "undo"]


def test_a_second_program_neither_doubles_nor_replaces_unseen(file):
    with labelling(file, text=["body"]) as one, labelling(file, text=["body"]) as other:
        text = other.text()
        one.decide(["card"], note="sure")
        assert other.decide(["card"], text)["text"]["id"] == "2"
        assert "another tab" in problem_of(other.post("decide", other.answer(["bug"], text)), 409)
        assert [(each.labels, each.note) for each in stored(file)] == [(["card"], "sure")]
        other.decide(["bug"], other.get(f"texts/{text['key']}").json()["text"])
        assert one.get("progress").json()["sizes"] == [["bug", 1]]


def test_a_changed_decision_keeps_its_place_and_can_be_undone(file):
    with labelling(file, text=["body"]) as reader:
        for labels in (["card"], None, ["refund"]):
            reader.decide(labels, note="ask Müller" * (labels is None))
        assert len(reader.get("search", among="all", query="muller PARCEL").json()["texts"]) == 1
        (found,) = reader.get("search", label="card").json()["texts"]
        screen = reader.decide(["lost"], reader.get(f"texts/{found['key']}").json()["text"])
        pile = reader.desk.pile
        assert (screen["text"]["id"], pile.order(), pile.pick(0)) == ("5", [0, 2], "chosen")
        undone = reader.post("undo", {"token": "u", "undoes": screen["last"]["token"]}).json()
        assert (undone["text"]["labels"], pile.skipped()) == (["card"], [1])


def test_a_tab_outlives_a_restart_on_a_resorted_file(file):
    with labelling(file, text=["body"]) as reader:
        answer = reader.answer(["card"])
    header, *rows = file.read_text().splitlines()
    file.write_text("\n".join([header, *rows[::-1]]))
    with labelling(file, "card", text=["body"]) as reader:
        assert "another --find" in problem_of(reader.post("decide", answer), 400)
    with labelling(file, text=["body"]) as reader:
        reader.post("decide", answer)
    assert [each.text for each in stored(file)] == ["My card  is lost"]


def test_a_failed_write_is_told_and_changes_nothing(file):
    with labelling(file, text=["body"]) as reader:
        reader.decide(["card"])
        reader.desk.store._open().execute("PRAGMA max_page_count = 1")
        failed = reader.post("decide", reader.answer(["card"], note="long " * 2000))
        assert "disk is full" in problem_of(failed, 503)
        assert (reader.text()["id"], len(stored(file))) == ("2", 1)


def test_other_sites_are_refused(file):
    with labelling(file, text=["body"]) as reader:
        for headers in ({"Origin": "https://example.org"}, {"Host": "example.org"}):
            refused = reader.post("decide", reader.answer(["card"]), headers=headers)
            assert "Open it at localhost" in problem_of(refused, 403)
            assert requests.get(f"{reader.url}api/export/csv", headers=headers).status_code == 403
        policy = requests.get(reader.url).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
    assert not store_beside(file).exists()


@contextmanager
def command(file):
    """It ends with kill -9."""
    arguments = ["label", file, "--text=body", "--find=a", "--language=english", "--port=0"]
    with subprocess.Popen(
        [warm_python(), "-m", "conceptbag", *arguments], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            start = next(line for line in server.stdout if "Label at" in line)
            yield Reader(re.search(r"http://127\.0\.0\.1:\d+/", start)[0], "a")
        finally:
            server.kill()


def test_the_command_learns_and_goes_on_after_a_kill(tmp_path):
    texts, labels = make_corpus({"a": 20, "b": 40, "c": 40})
    truth, file = dict(zip(texts, labels, strict=True)), tmp_path / "texts.csv"
    write_table(file, texts, labels)
    before = file.read_bytes()
    for read_before in (0, 20):
        with command(file) as reader:
            assert reader.get("progress").json()["read"] == read_before
            for _ in range(20):
                reader.decide(truth[reader.text()["text"]])
                deadline = time.monotonic() + PATIENCE
                while reader.get("progress").json()["is_refitting"]:
                    assert time.monotonic() < deadline
                    time.sleep(0.01)
    assert len({each.text for each in stored(file)}) == len(stored(file)) == 40
    assert sum(each.labels == ["a"] for each in stored(file)) >= 16  # 8 by chance
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --text COL"),
        (["--text=body", "--corrections=absent/a.decisions.sqlite"], "Cannot write the decisions"),
        (["--text=body", "--find=a;b"], "Give the name of one class"),
    ],
)
def test_the_command_refuses_and_leaves_no_file(file, arguments, message):
    error = CliRunner().invoke(app, ["label", str(file), "--port=0", *arguments]).exception
    assert message in str(error)
    assert list(file.parent.iterdir()) == [file]


def test_a_missing_extra_is_named(file, monkeypatch):
    monkeypatch.setattr("conceptbag.cli.serve.find_spec", lambda name: None)
    assert 'the extra "serve"' in str(CliRunner().invoke(app, ["label", str(file)]).exception)
