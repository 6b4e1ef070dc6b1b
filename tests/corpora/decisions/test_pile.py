"""Decisions stay with their texts, for the page and for whatever reads the corpus."""

import pandas as pd
import pytest

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.cli.pile import read_pile
from conceptbag.corpora.decisions.places import store_beside
from corpora.decisions.decided import decide
from projects import Project

TEXTS = ["my card is lost", "- where is the parcel", "please pay me back", "the app is down"]
FLAGS = {"text": ["body"]}
ABSTRACT = "We gave aspirin to ninety adults with migraine, and counted their attacks for a year."
OTHER = "Rats ran through a maze while we recorded from cells of the hippocampus."
TITLE = "Aspirin for migraine: a randomised trial"


@pytest.fixture
def file(tmp_path):
    return written(tmp_path / "texts.csv", body=TEXTS)


def written(path, **columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def labels_read(*files, **flags):
    """By `train` and by the page, which must agree."""
    corpus = read_labelled(files, FLAGS | flags, "english")[1]
    assert read_pile(files, FLAGS | flags, "english", None).labels == corpus.labels
    return corpus.labels


def test_a_decision_follows_its_text_when_the_file_changes(file):
    decide(file, TEXTS[0], ["card"])
    decide(file, TEXTS[1], ["delivery"])
    written(file, body=["a new one", "'- Where is  the parcel", TEXTS[2]])
    assert labels_read(file) == [None, ["delivery"], None]
    assert read_pile([file], FLAGS, "english", None).gone == 1
    written(file, body=TEXTS[::-1])
    assert labels_read(file) == [None, None, ["delivery"], ["card"]]


def test_titles_may_be_read_one_time_and_not_another(file):
    written(file, head=["A", "B", "C"], body=["same", "same", "other"])
    decide(file, "same", ["x"], title="A")
    decide(file, "other", ["y"])
    assert labels_read(file, title="head") == [["x"], None, ["y"]]
    written(file, head=["A", "C"], body=["same", "other"])
    assert labels_read(file) == [["x"], ["y"]]
    assert labels_read(file, text=["head", "body"])[0] == ["x"]


def test_a_pattern_or_a_folder_takes_the_store_for_decisions(file):
    decide(file, TEXTS[3], ["bug"])
    for names in ([file.parent], [file.parent / "*"], sorted(file.parent.iterdir())):
        assert labels_read(*names) == [None, None, None, ["bug"]]


def test_a_store_may_be_named_and_its_classes_renamed(file):
    decide(file.with_name("old"), TEXTS[0], ["crad"])
    flags = {"corrections": [str(store_beside(file.with_name("old")))], "rename": {"crad": "card"}}
    assert labels_read(file, **flags) == [["card"], None, None, None]


def test_a_sheet_mends_a_decision(file):
    decide(file, TEXTS[0], ["bug"])
    sheet = written(file.with_name("mended.csv"), body=TEXTS[:1], labels=["card"])
    corpus = read_labelled([file], FLAGS | {"corrections": [str(sheet)]}, "english")[1]
    assert corpus.labels[0] == ["card"]


def test_a_no_is_a_label_only_while_there_is_no_other_class(file):
    decide(file, TEXTS[0], ["card"], about=["card"])
    decide(file, TEXTS[1], [], about=["card"])
    assert read_labelled([file], FLAGS, "english")[1].labels == [["card"], [], None, None]
    file.with_name("classes.txt").write_text("card\nbug\n")
    assert labels_read(file, vocabulary=str(file.with_name("classes.txt")))[1] is None
    decide(file, TEXTS[3], ["bug"])
    assert labels_read(file) == [["card"], None, None, ["bug"]]
    pile = read_pile([file], FLAGS, "english", "Card")
    assert (pile.labels, pile.offered()) == ([["card"], [], None, ["bug"]], [0, 1])
    assert read_pile([file], FLAGS, "english", "bug").labels == [None, None, None, ["bug"]]


def test_a_yes_leaves_the_other_labels_of_the_file(file):
    written(file, body=TEXTS[:2], tags=["card", "delivery"])
    decide(file, TEXTS[0], ["urgent"], about=["urgent"])
    decide(file, TEXTS[1], [], about=["urgent"])
    assert labels_read(file, labels="tags") == [["card", "urgent"], ["delivery"]]


@pytest.mark.parametrize(
    ("tags", "find", "about"),
    [
        (["1", "0", None], "1", ["1", "0"]),
        (["0", None, None], "1", ["1", "0"]),
        (["refund", None, None], "card", ["card"]),
        (["card", "refund", "bug"], "card", ["card"]),
    ],
)
def test_a_no_gives_the_other_class_of_two(file, tags, find, about):
    written(file, body=TEXTS[:3], tags=tags)
    assert read_pile([file], FLAGS | {"labels": "tags"}, "english", find).asked_about() == about


def test_keywords_are_no_labels_of_screened_references(tmp_path):
    file = tmp_path / "papers.ris"
    file.write_text("".join(f"TY  - JOUR\nTI  - {t}\nKW  - Humans\nER  - \n" for t in TEXTS[:2]))
    assert read_pile([file], {}, "english", "relevant").labels == [None, None]
    decide(file, "", ["relevant"], title=TEXTS[0], about=["relevant"])
    assert read_labelled([file], {}, "english")[1].labels == [["relevant"], None]


@pytest.mark.parametrize(
    ("second", "is_same"),
    [
        (("ASPIRIN FOR MIGRAINE - A RANDOMISED TRIAL.", f"{ABSTRACT} (c) Publisher", ""), True),
        (("<i>Aspirin</i> for migraine. A randomised trial", "", ""), True),
        (("[Aspirin gegen Migräne]", ABSTRACT, "https://doi.org/10.1000/ABC.1"), True),
        ((TITLE, f"An update. {ABSTRACT}", "10.1000/abc.2"), False),
        ((TITLE, OTHER, ""), False),
        (("Place cells", OTHER, "10.1000/abc.1"), False),
    ],
)
def test_one_paper_from_two_databases_is_shown_once(file, second, is_same):
    records = [(TITLE, ABSTRACT, "10.1000/abc.1"), second]
    flags = {"text": ["abstract"], "title": "title"}
    for order in (records, records[::-1]):
        written(
            file, **dict(zip(("title", "abstract", "DOI"), zip(*order, strict=True), strict=True))
        )
        assert read_pile([file], flags, "english", None).duplicates == is_same


def test_copies_whose_labels_disagree_are_read_again(file):
    written(file, body=["one", "One", "two", "Two"], tags=[None, "a", "a", "b"])
    assert read_pile([file], FLAGS | {"labels": "tags"}, "english", None).labels == [["a"], None]


def test_messages_with_one_subject_are_no_duplicates(file):
    written(file, head=[TITLE] * 4, body=["it works", "it never works", "It  works", ""])
    pile = read_pile([file], FLAGS | {"title": "head"}, "english", None)
    assert (len(pile), pile.duplicates) == (3, 1)


def test_a_new_decision_reruns_a_study(tmp_path):
    project, corpus = Project(tmp_path), "results/corpora/c.parquet"
    project.run(corpus)
    decide(tmp_path / "my texts.csv", project.texts[0], ["mended"])
    project.run(corpus)
    assert list(pd.read_parquet(tmp_path / corpus).labels[0]) == ["mended"]
