from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.cli.main import app
from conceptbag.errors import ConfigError
from invented import class_words, make_corpus, write_table

TEXTS, LABELS = make_corpus({"a": 180, "b": 180, "c": 40})
FIND = "--labels tags --find c"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Path("in.csv"), TEXTS, [own * (row == 399) for row, own in enumerate(LABELS)])


def run(arguments, command="next"):
    line = f"{command} in.csv --text body --language none {arguments}"
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).output


def filled(name):
    batch = pd.read_csv(name)
    return batch.assign(labels=[LABELS[int(own[1:])][0] for own in batch["id"]])


def test_a_batch_has_each_unlabelled_text_once_and_as_text():
    write_table(Path("in.csv"), ["=1+1 cats", "=1+1  Cats", "dogs", "fish"], [[], [], [], ["x"]])
    run("--labels tags -n 9 -o b.csv")
    batch = pd.read_csv("b.csv")
    assert batch["labels"].isna().all() and sorted(batch["id"])[1:] == ["d2"]
    assert sorted(batch["body"])[0].startswith("'=1+1")


def test_a_batch_with_labels_and_the_input_are_never_overwritten():
    run("-n 3 -o b.csv")
    run("-n 4 -o b.csv")
    filled("b.csv").to_csv("b.csv", index=False)
    for name in ("b.csv", "in.csv"):
        before = Path(name).read_bytes()
        with pytest.raises(ConfigError, match="left as it is"):
            run(f"-o {name}")
        assert Path(name).read_bytes() == before


def test_names_alone_give_suggestions_in_a_workbook():
    names = (
        f"{name}{name}{name}: {' '.join(class_words(at)[:2])}" for at, name in enumerate("abc")
    )
    Path("names.txt").write_text("\n".join(names))
    run("--vocabulary names.txt -n 30 -o b.xlsx")
    batch = pd.read_excel("b.xlsx", engine="openpyxl")
    truth = [3 * LABELS[int(own[1:])][0] for own in batch["id"]]
    assert (batch["suggested"] == truth).mean() > 0.8


@pytest.mark.parametrize("is_copied", [False, True])
def test_train_judges_by_the_random_picks_alone(is_copied):
    run("-n 200 -o b.csv")
    batch = filled("b.csv")
    batch.to_csv("b.csv", index=False)
    if is_copied:
        given = dict(zip(batch["id"], batch["labels"], strict=True))
        write_table(Path("in.csv"), TEXTS, [given.get(f"d{row}", "") for row in range(400)])
    said = run(f"-o model {'--labels tags' if is_copied else '--corrections b.csv'}", "train")
    judged = int(said.partition("Estimate for new texts, from ")[2].split()[0])
    # The sample also takes in the chosen texts that random picks would have reached.
    assert (batch["picked_as"] == "random").sum() == 33 <= judged < 90


@pytest.fixture
def screened():
    """Two filled batches, which hold all 40 texts of the class and over 300 others."""
    run(f"{FIND} -n 50 -o 1.csv")
    filled("1.csv").to_csv("1.csv", index=False)
    run(f"{FIND} -n 290 -o 2.csv --corrections 1.csv")
    return filled("1.csv"), filled("2.csv")


def advice(*batches, flags=FIND):
    for number, batch in enumerate(batches):
        batch.to_csv(f"back{number}.csv", index=False)
    return run(f"{flags} -o 3.csv --corrections back*.csv")


def test_the_order_of_reading_is_known_however_the_batches_come_back(screened):
    first, second = screened
    assert "You may stop:" in advice(second.sort_values("body"), first)


def test_it_does_not_stop_on_an_order_that_it_does_not_know(screened):
    both = pd.concat(screened)
    assert "cannot tell" in advice(both[["id", "body", "labels"]])
    assert "cannot tell" in advice(both.assign(picked_as="likely a"))


def test_empty_rows_count_as_skipped_unless_they_end_the_batch(screened):
    first, second = screened
    assert "You may stop:" in advice(first, second.assign(labels=second["labels"][:-10]))
    assert set(pd.read_csv("3.csv")["id"]) & set(second["id"][-10:])
    said = advice(first, second.assign(labels=second["labels"][10:]))
    assert "decide on the skipped texts first (10)" in said


def test_a_batch_follows_the_last_one_even_if_an_earlier_one_is_left_out(screened):
    advice(screened[1])
    assert pd.read_csv("3.csv")["read_order"].min() == 342


def test_labels_that_came_after_the_batches_leave_the_order_unknown(screened):
    rest = pd.DataFrame({"id": [f"d{row}" for row in range(399)], "body": TEXTS[:399]})
    later = rest[~rest["id"].isin(pd.concat(screened)["id"])][:5].assign(labels="c")
    assert "cannot tell" in advice(*screened, later)


@pytest.mark.parametrize("flag", ["--recall 95", "--confidence 1", "-o b.txt"])
def test_a_bad_flag_is_named(flag):
    with pytest.raises(ConfigError, match=flag.split()[0]):
        run(flag if "-o" in flag.split() else f"{FIND} {flag} -o b.csv")


def test_a_new_class_is_one_however_its_letters_are_typed():
    run("-n 4 -o b.csv")
    typed = ["Lost card", "lost  card", "1.1", "1.10"]
    pd.read_csv("b.csv").assign(labels=typed).to_csv("b.csv", index=False)
    _, corpus, _ = read_labelled(
        [Path("in.csv")], {"text": ["body"], "corrections": ["b.csv"]}, "none"
    )
    assert sorted(filter(None, corpus.labels)) == [["1.1"], ["1.10"], ["Lost card"], ["Lost card"]]


@pytest.mark.parametrize(
    ("marks", "find", "said"),
    [
        ("1 0", "relevant", 'found 40 of "1"'),
        ("Yes No", "relevant", 'found 40 of "Yes"'),
        ("1 0", "complaint", 'found 0 of "complaint"'),
        ("1 2", "relevant", 'found 0 of "relevant"'),
    ],
)
def test_relevant_records_are_those_that_the_file_marks_with_a_yes(marks, find, said):
    yes, no = marks.split()
    labels = [[yes] if own == ["c"] else [no] * (row % 2) for row, own in enumerate(LABELS)]
    write_table(Path("in.csv"), TEXTS, labels)
    assert said in run(f"--labels tags --find {find} -n 2 -o b.csv")


def test_a_study_takes_in_the_batches_that_come_after_init():
    run("-n 100 -o b1.csv")
    filled("b1.csv").to_csv("b1.csv", index=False)
    run("--corrections b*.csv", "init")
    corpus = yaml.safe_load(Path("conceptbag.yaml").read_text())["corpora"]["in"]
    assert corpus["corrections"] == ["b*.csv"]
