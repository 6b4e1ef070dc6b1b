"""Someone who follows a page of the manual. CONTRIBUTING.md has the conventions."""

import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest
import requests
from typer.testing import CliRunner

from conceptbag.cli.main import app
from docs.pages import blocks, command_lines, spans
from projects import run
from warm.python import warm_python

SERVERS = {"serve": "8000", "label": "8001"}  # with their usual ports
WORKFLOWS = ("run", "export")
SOUGHT = "Leukemia"  # the class that is relevant to the review


class Reader(ExitStack):
    """Works in the current folder. Leaving it as a context stops its servers."""

    def __init__(self):
        super().__init__()
        self.answers = pd.read_csv("answers.csv", dtype=str, index_col="id")["labels"]
        self.ports = {}  # the one in use, for each that the page names
        self.sheets = {}  # the command that wrote each output

    def follow(self, page):
        for block in blocks(page):
            if block.type == "html_block":
                for name in re.findall(r"<!-- A person fills in (\S+)\. -->", block.content):
                    self.fill_in(name)
            elif block.type == "fence" and (file := re.match(r"# (\S+\.\w+)\n", block.content)):
                Path(file[1]).write_text(block.content, encoding="utf-8")
            elif block.info == "sh":
                for line in command_lines(block):
                    self.type(line)

    def type(self, line):
        print("$", line)  # pytest shows it if the page fails
        words = shlex.split(line, comments=True)
        name = words[1] if words[0] == "conceptbag" else None
        if name in SERVERS:
            self.start_server(words)
        elif words[0] == "curl":
            self.ask_server(line)
        elif name in (None, *WORKFLOWS) or {"|", ">", "<", "&&"} & set(words):
            alias = f'conceptbag() {{ {shlex.quote(warm_python())} -m conceptbag "$@"; }}'
            if name in WORKFLOWS and "--cores" not in line:  # the tests run side by side
                line = shlex.join([*words, "--cores", "1"])
            run(["bash", "-eo", "pipefail", "-c", f"{alias}; {line}"], Path.cwd())
        else:  # in this process, which has compiled the models' loops already
            done = CliRunner().invoke(app, words[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output
        if name and "-o" in words:
            output = words[words.index("-o") + 1]
            assert Path(output).exists()
            self.sheets[output] = words

    def start_server(self, words):
        port = SERVERS[words[1]]
        if "--port" in words:
            at = words.index("--port")
            port, words = words[at + 1], words[:at] + words[at + 2 :]
        command = [warm_python(), "-m", *words, "--port", "0"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.enter_context(server)
        self.callback(server.kill)
        for line in map(bytes.decode, server.stdout):
            print(line, end="")
            if address := re.search(r"http://127\.0\.0\.1:(\d+)/\S*", line):
                self.ports[port] = address[1]
                requests.get(address[0].rstrip(".,"), timeout=120).raise_for_status()
                return
        pytest.fail("The server ended before it gave its address.")

    def ask_server(self, line):
        """Only a server that the page has started is ever asked."""
        (address,) = re.findall(r"https?://[^/\s]+", line)
        host, _, port = address.rpartition(":")
        assert host in ("http://127.0.0.1", "http://localhost")
        line = line.replace(address, f"http://127.0.0.1:{self.ports[port]}")
        if shutil.which("curl"):
            run(["bash", "-c", line.replace("curl", "curl --fail --noproxy '*'", 1)], Path.cwd())

    def fill_in(self, name):
        sheet = pd.read_csv(name, dtype=str, keep_default_na=False, encoding="utf-8-sig")
        sheet["labels"] = self.answers[sheet["id"]].to_numpy()
        if "--find" in (words := self.sheets.get(name, ())):
            found = words[words.index("--find") + 1]
            sheet["labels"] = [found if own == SOUGHT else "[]" for own in sheet["labels"]]
        if "checked" in sheet:
            sheet["checked"] = "x"
        sheet.to_csv(name, index=False)


def promised_files(page):
    """The paths in the prose that lie in one of the current folder's folders, or in results/."""
    codes = (span.content for span in spans(page) if span.type == "code_inline")
    paths = [Path(code) for code in codes if re.fullmatch(r"[a-z][a-z\d_.-]*/[a-z\d_./-]+", code)]
    return [path for path in paths if path.parts[0] == "results" or Path(path.parts[0]).is_dir()]
