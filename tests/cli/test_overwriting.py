"""No command destroys a person's work, not even on a full disk."""

import gc
import io
import os
import resource
import shutil
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError, WriteError
from conceptbag.io import edits
from conceptbag.io.recipes import was_edited
from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.predict.label_sheet import write_sheet
from conceptbag.predict.labelling import Labeller

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

MODEL = next((Path(__file__).parents[1] / "auto/version-4").rglob("model.json")).parent
ENDINGS = ["csv", "jsonl", "parquet", "xlsx"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def predict(output, texts="one text\n", model=MODEL):
    arguments = ["predict", str(model), "--keep", "text", "--cores", "1", "-o", output]
    CliRunner().invoke(app, arguments, input=texts, catch_exceptions=False)
    return Path(output).read_bytes()


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("ending", ENDINGS)
def test_predict_replaces_only_its_untouched_output_or_a_copy(ending):
    own, copy = Path(f"out.{ending}"), Path(f"copy.{ending}")
    own.touch()
    first = predict(own.name)
    copy.write_bytes(first)
    assert first not in (predict(own.name, "another\n"), predict(copy.name, "another\n"))
    times, edited = own.stat(), own.read_bytes()[:-1] + b"!"
    own.write_bytes(edited)
    os.utime(own, ns=(times.st_atime_ns, times.st_mtime_ns))
    with pytest.raises(ConceptbagError, match=f"{own} has been edited.* another name"):
        predict(own.name, model="not even looked for")
    assert own.read_bytes() == edited
    assert set(Path().iterdir()) == {own, copy}


def test_its_output_is_known_with_no_home_folder_too(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", os.devnull)
    first = predict("out.csv")
    if not (hasattr(os, "listxattr") and os.listxattr("out.csv")):
        pytest.skip("the file system has no extended attributes")
    assert predict("out.csv", "another\n") != first


def test_only_the_latest_outputs_are_remembered(monkeypatch, tmp_path):
    monkeypatch.setattr(edits, "_MOST_NOTED", 2)
    for number in range(5):
        Path("out.csv").write_text(str(number))
        edits.note_file(Path("out.csv"))
    assert len(list((tmp_path / "state/conceptbag/written").iterdir())) == 2


def test_an_edit_while_predict_runs_stays_and_so_do_the_new_labels(monkeypatch):
    expected, label = predict("out.csv"), Labeller.label_batch

    def edit_and_label(*arguments):
        Path("out.csv").write_text("mine")
        return label(*arguments)

    monkeypatch.setattr(Labeller, "label_batch", edit_and_label)
    with pytest.raises(ConceptbagError, match="edited while this ran.* out.new.csv"):
        predict("out.csv")
    assert (Path("out.csv").read_text(), Path("out.new.csv").read_bytes()) == ("mine", expected)


def test_a_model_is_not_saved_over_edits_to_its_tables():
    model = load_model(MODEL)[0]
    save_model(shutil.copytree(MODEL, "m"), model)
    save_model(shutil.copytree("m", "copy"), model)
    Path("mine").mkdir()
    for table in (Path("m/members.csv"), Path("mine/members.csv")):
        table.write_text("mine")
        with pytest.raises(ConceptbagError, match="members.csv has been edited"):
            save_model(table.parent, model)
        assert table.read_text() == "mine"


@pytest.mark.parametrize(
    ("rows", "is_edited"),
    [("id,labels\n1,\n", False), ("id,labels\n1,\n2,a\n", True), ("id;labels\n1;a\n", True)],
)
def test_a_studys_sheet_that_has_lost_its_checksum_is_told_by_its_labels(rows, is_edited):
    Path("results/s").mkdir(parents=True)
    Path("results/s/label_next.csv").write_text(rows)
    assert was_edited("results/s/label_next.csv") == is_edited


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk_leaves_the_old_file(ending):
    before = predict(f"out.{ending}")
    texts = "".join(f"text number {number}\n" for number in range(500))
    with pytest.raises(WriteError, match="Cannot write"), room_for(2000):
        predict(f"out.{ending}", texts)
    gc.collect()
    assert [file.read_bytes() for file in Path().iterdir()] == [before]


def test_a_workbook_is_whole_or_refused_wherever_its_temporary_file_ends():
    rows, outcomes = [(str(number), "a" * 50) for number in range(60)], set()
    for size in range(0, 14_000, 1000):
        file = io.BytesIO()
        try:
            with room_for(size):
                write_sheet(file, ["id", "labels"], rows)
        except WriteError as error:
            outcomes.add("TMPDIR" in str(error) and "refused")
        else:
            outcomes.add(list(openpyxl.load_workbook(file).active.values)[1:] == rows and "whole")
    assert outcomes == {"refused", "whole"}


def test_a_workbook_that_cannot_be_stored_raises_once():
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError("full")

    with pytest.raises(OSError, match="full"):
        write_sheet(Full(), ["id"], [["1"]])
    gc.collect()
