"""A model in daily use: it routes texts, is corrected, is checked and is served."""

import csv
import json
import re
import shlex
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import requests
from typer.testing import CliRunner

from conceptbag.cli.main import app
from invented import make_corpus, write_table
from warm.python import warm_python

COMMANDS = [
    "conceptbag train tickets.csv --text body --labels tags -o model",
    "conceptbag inspect model",
    "conceptbag predict model monday.csv --text body --precision 0.95 --keep body -o monday.xlsx",
    "conceptbag train tickets.csv --text body --labels tags --corrections monday.xlsx -o next",
    "conceptbag evaluate next march.csv --text body --labels tags --against model -o check",
    "conceptbag serve tickets=next --precision 0.95 --port 8000",
    "curl http://127.0.0.1:8000/v1/projects/tickets/suggest -d 'text=My card has not come'",
    "echo 'My card has not come' | conceptbag predict next --precision 0.95 --output-format jsonl",
]
SIZES = {"card": 50, "fee": 50}


def run(command, stdin=None):
    assert command[0] == "conceptbag"
    done = CliRunner().invoke(app, command[1:], input=stdin, catch_exceptions=False)
    assert done.exit_code == 0
    return done


def review(path, truth):
    """Mend or check the rows that were sent to review, and leave the others."""
    book = openpyxl.load_workbook(path)
    sheet = book.active
    column = {cell.value: cell.column for cell in sheet[1]}
    reviewed = 0
    for row in range(2, sheet.max_row + 1):
        given, (right,) = sheet.cell(row, column["labels"]), truth[row - 2]
        if sheet.cell(row, column["decision"]).value != "review":
            assert given.value == right
            continue
        reviewed += 1
        if given.value == right:
            sheet.cell(row, column["checked"]).value = "x"
        given.value = right
    book.save(path)
    return reviewed


def ask(serve, curl):
    command = [warm_python(), "-m", *("0" if word == "8000" else word for word in serve)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+)/", next(line for line in server.stderr if "Serving" in line))
            _, url, _, field = curl
            return requests.post(url.replace("8000", port[1]), dict([field.split("=")])).json()
        finally:
            server.kill()


def test_the_loop_teaches_the_model_a_new_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, inspect, predict, retrain, evaluate, serve, curl, pipe = map(shlex.split, COMMANDS)
    write_table(Path("tickets.csv"), *make_corpus(SIZES))
    write_table(Path("march.csv"), *make_corpus(SIZES | {"loan": 30}, seed=2))
    texts, truth = make_corpus({"card": 20, "fee": 20, "loan": 20}, seed=1, signal=0.35)
    with Path("monday.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "body"), *((f"m{n}", t) for n, t in enumerate(texts))])
    tickets = Path("tickets.csv").read_bytes()

    assert "Estimate for new texts" in run(train).stdout
    assert "tickets.csv" in run(inspect).stdout
    assert "will be accepted" in run(predict).stderr
    reviewed = review("monday.xlsx", truth)
    assert 20 <= reviewed < 30
    assert f"0 changed, {reviewed} added" in run(retrain).stdout
    run(evaluate)
    classes = pd.read_csv("check/classes.csv", index_col="class")
    assert classes.loc["loan", "against_f1"] == 0
    assert classes.loc["loan", "f1"] > 0.8
    assert Path("check/report.html").exists()

    _, text, _, *predict = pipe
    for answer in (ask(serve, curl), json.loads(run(predict, text).stdout)):
        assert (answer["decision"], answer["reason"]) == ("review", "unfamiliar")
    assert Path("tickets.csv").read_bytes() == tickets
