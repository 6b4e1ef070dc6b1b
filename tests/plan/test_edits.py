from pathlib import Path

import pytest

from conceptbag.io import layout
from conceptbag.io.recipes import note_content
from conceptbag.plan.edits import Edits
from conceptbag.plan.plan import Plan
from projects import Project, Wildcards


def test_an_edited_sheet_is_kept_under_a_modules_prefix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edits = Edits(Plan(Project(tmp_path).config), prefix="results/inner/")
    check, sheet = (
        edits.in_sheets(layout.SUSPECTS),
        Path("results/inner/results/s/suspect_labels.csv"),
    )
    sheet.parent.mkdir(parents=True)
    sheet.write_text("id,labels\nd1,\n")
    note_content(str(sheet))
    assert check(Wildcards(study="s")) == 0
    sheet.write_text("id,labels\nd1,NA\n")
    with pytest.raises(SystemExit, match=f"{sheet} has been edited"):
        check(Wildcards(study="s"))
