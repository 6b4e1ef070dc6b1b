"""`conceptbag serve` itself."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
import requests
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError
from conceptbag.serve.server import listen
from serve.served import KEPT_MODELS, save_changed


def refusal(*arguments):
    error = CliRunner().invoke(app, ["serve", *map(str, arguments)]).exception
    assert isinstance(error, ConceptbagError), error
    return str(error)


def test_the_command_serves_reloads_and_stops_and_logs_no_text(stacked, tmp_path):
    folder = shutil.copytree(stacked, tmp_path / "tickets")
    command = [sys.executable, "-m", "conceptbag", "serve", folder, "--port=0", "--precision=0.9"]
    command += ["--allow-host=a.example", "--allow-host=b.example"]
    environment = os.environ | {"CONCEPTBAG_TOKEN": "s3cret"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            start = next(line for line in server.stderr if "Serving at" in line)
            url = re.search(r"http://127\.0\.0\.1:\d+/", start)[0] + "v1/projects/tickets/suggest"
            request = {"url": url, "data": {"text": "confidential"}, "params": "confidential"}
            assert requests.post(**request).status_code == 401
            assert requests.post(**request, auth=("", "s3cret")).json()["decision"] == "review"
            for name, status in {"a.example": 401, "b.example": 401, "c.example": 403}.items():
                assert requests.post(**request, headers={"Host": name}).status_code == status
            save_changed(stacked, folder, classes=["x", "y", "z"])
            assert re.search("tickets: loaded .* precision of 0.9", server.stderr.readline())
            assert requests.post(**request, auth=("", "s3cret")).json()["results"][0]["uri"] > "c"
            server.send_signal(signal.SIGTERM)
            assert server.stderr.read() == ""
        finally:
            server.kill()


def test_a_taken_port_is_named(stacked):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} of 127.0.0.1 is taken" in refusal(stacked, "--port", port)


def test_a_missing_extra_is_named(stacked, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in refusal(stacked)


def test_an_empty_token_does_not_open_the_server(stacked, monkeypatch):
    monkeypatch.setenv("CONCEPTBAG_TOKEN", "")
    assert "CONCEPTBAG_TOKEN is empty" in refusal(stacked, "--port=0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "absent is not a saved model"),
        ([KEPT_MODELS / "version-1/auto", "--precision=0.9"], "version-1/auto cannot be served"),
        ([KEPT_MODELS / "version-1/auto", "--language=fi"], 'in "en" only, and not in "fi"'),
        (["absent", "--precision=95"], "between 0 and 1"),
        (["absent", "--host="], "--host is empty"),
        (["absent", "--allow-host=https://a.example/"], "with no scheme, path or wildcard"),
        (["absent", "--allow-origin=a.example"], "Give the page's scheme, name"),
        (["absent", "--allow-origin=https://a.example/page"], "with no path"),
        (["absent", "--allow-host=*"], "with no scheme, path or wildcard"),
    ],
)
def test_what_cannot_be_served_is_refused_at_the_start(arguments, message):
    assert message in refusal(*arguments, "--port=0")
