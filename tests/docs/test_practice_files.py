"""The practice files, as a reader makes them from the example's MEDLINE records."""

import runpy
import sys

import pandas as pd
import pytest

from projects import CHECKOUT


def write_practice_files(folder, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["practice_files.py", str(folder)])
    runpy.run_path(str(CHECKOUT / "docs/practice_files.py"), run_name="__main__")


def test_the_files_are_as_the_manual_says(tmp_path, monkeypatch):
    pytest.importorskip("pubmed_parser", reason="the example extra is not installed")
    write_practice_files(tmp_path, monkeypatch)
    labelled, later, inbox, answers, indexed = (
        pd.read_csv(tmp_path / f"{name}.csv")
        for name in ("labelled", "later", "inbox", "answers", "indexed")
    )
    assert (len(labelled), len(later), len(inbox)) == (586, 195, 392)
    assert pd.concat([labelled, later, inbox])["id"].is_unique
    assert list(inbox) == ["id", "text", "journal", "date"]
    assert answers["id"].equals(inbox["id"])
    assert set(labelled["labels"]) == set((tmp_path / "classes.txt").read_text().splitlines())
    assert (tmp_path / "records.ris").read_text(encoding="utf-8").count("TY  - ") == len(inbox)
    uris = pd.read_csv(tmp_path / "subjects.tsv", sep="\t", header=None)[0].str.strip("<>")
    assert set(indexed["subjects"].str.split(";").explode()) <= set(uris)


def test_a_folder_with_files_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "inbox.csv").write_text("mine")
    with pytest.raises(SystemExit, match="not empty"):
        write_practice_files(tmp_path, monkeypatch)
    assert (tmp_path / "inbox.csv").read_text() == "mine"
