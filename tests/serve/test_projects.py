"""Projects' ids, and models that change under a running server."""

import gc
import shutil
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from conceptbag.errors import ConfigError
from conceptbag.serve.app import make_app
from conceptbag.serve.project_ids import folders_by_id
from conceptbag.serve.projects import Project, kept_fresh
from serve.served import KEPT_MODELS, MOST_BYTES, running, save_changed

FIRST, SECOND = KEPT_MODELS / "version-2/auto", KEPT_MODELS / "version-3/candidate"


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["a/model/", "my modèl", "x/y/.."], ["model", "my modèl", "x"]),
        (["results/a/model", "results/b/model", "other"], ["a-model", "b-model", "other"]),
        (["a/bow/svm", "b/bow/svm", "b/dor/svm"], ["a-bow-svm", "b-bow-svm", "dor-svm"]),
        (["a/model", "b/model", "x/a-model"], ["top-a-model", "b-model", "x-a-model"]),
        (["50% #1?", "caf\udce9"], ["50- -1-", "caf-"]),
        (["model=a/model", "b/model", "runs/k=5", "."], ["model", "b-model", "k=5", "top"]),
        (["k=1", "link"], ["k=1", "link"]),
    ],
)
def test_ids_are_folders_names_made_distinct(arguments, ids, tmp_path, monkeypatch):
    (tmp_path / "top/k=1").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "top")
    Path("link").symlink_to("k=1")
    assert list(folders_by_id(arguments)) == ids


@pytest.mark.parametrize("arguments", [["m", "./m"], ["x=a", "x=b"], ["a?=m"], ["..=m"]])
def test_an_id_that_cannot_serve_is_refused(arguments):
    with pytest.raises(ConfigError, match="same id|a URL cannot hold"):
        folders_by_id(arguments)


def test_no_request_is_dropped_while_models_are_saved(tmp_path):
    folder = save_changed(FIRST, tmp_path / "m", classes=["0a", "0b", "0c"])
    project, last, seen = Project("m", folder), 4, [threading.Event() for _ in range(5)]

    def ask_until_the_last(url):
        while not seen[last].is_set():
            response = requests.post(f"{url}v1/projects/m/suggest", {"text": "buvak"})
            (number,) = {result["uri"][0] for result in response.json()["results"]}
            seen[int(number)].set()

    app = make_app({"m": project}, MOST_BYTES)
    with running(app) as url, kept_fresh([project], 0.005), ThreadPoolExecutor() as pool:
        clients = [pool.submit(ask_until_the_last, url) for _ in range(3)]
        try:
            assert seen[0].wait(60)
            for number in range(1, last + 1):
                save_changed(FIRST, folder, classes=[f"{number}{name}" for name in "abc"])
                assert seen[number].wait(60)
        finally:
            seen[last].set()
        for client in clients:
            client.result()


DAMAGES = {
    "is damaged": lambda folder: (folder / "arrays.npz").write_bytes(b"PK"),
    "not a saved model": shutil.rmtree,
    "RecursionError": lambda folder: (folder / "model.json").write_text("[" * 100_000),
}


@pytest.mark.parametrize("message", DAMAGES)
def test_a_damaged_model_is_reported_once_and_the_next_sound_one_taken(message, tmp_path, caplog):
    project = Project("m", folder := shutil.copytree(FIRST, tmp_path / "m"))
    before = project.description()
    caplog.clear()
    DAMAGES[message](folder)
    project.refresh()
    project.refresh()
    assert project.description() == before
    (logged,) = caplog.messages
    assert "m: kept the old model" in logged and message in logged
    shutil.copytree(SECOND, folder, dirs_exist_ok=True)
    project.refresh()
    assert project.description()["vocab"]["size"] == 10


def test_a_model_that_cannot_decide_does_not_replace_one_that_must(stacked, tmp_path, caplog):
    project = Project("m", shutil.copytree(stacked, tmp_path / "m"), precision=0.9)
    save_changed(stacked, project.folder, held_out=None, familiarity=None)
    project.refresh()
    assert project.suggester.model.held_out and "held-out" in caplog.text


def test_a_link_is_followed_to_its_new_model_and_the_old_one_freed(tmp_path):
    (link := tmp_path / "current").symlink_to(FIRST)
    project = Project("current", link)
    old = weakref.ref(project.suggester.model.scorer)
    link.unlink()
    link.symlink_to(SECOND)
    gc.disable()  # a full collection is rare in a server, and models are large
    try:
        project.refresh()
        assert project.description()["vocab"]["size"] == 10 and old() is None
    finally:
        gc.enable()
