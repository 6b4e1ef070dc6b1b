"""Several coders' rows and annotations become one document for each text."""

import json

import pandas as pd
import pytest

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.raw.sources import locate
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

KEYS = {"text": "text", "labels": "label"}
# Each text's labels from the coders P, Q and R.
VOTES = {"agreed": "aaa", "most": "aba", "tie": "ab.", "alone": "..b", "split": "abc"}
MAJORITY = [["a"], ["a"], None, ["b"], None]
ANSWERS = {
    text: [(coder, label) for coder, label in zip("PQR", own, strict=True) if label != "."]
    for text, own in VOTES.items()
}
ROWS = pd.DataFrame(
    [(text, *answer) for text, own in ANSWERS.items() for answer in own],
    columns=["text", "who", "label"],
)


@pytest.fixture
def coded(load, write):
    def coded(*rows, columns="text,who,label", **keys):
        path = write("a.csv", "\n".join([columns, *rows]))
        return load(path, **KEYS | {"coder": "who"} | keys)

    return coded


def said(corpus):
    return " ".join(corpus.notes)


@pytest.mark.parametrize("in_files", [False, True])
@pytest.mark.parametrize("ids", [None, "of texts", "of rows"])
def test_a_text_gets_its_majority_whatever_its_ids_and_files(load, write, tmp_path, ids, in_files):
    rows = ROWS.assign(id=ROWS.text if ids == "of texts" else ROWS.index) if ids else ROWS
    for name, own in rows.groupby("who") if in_files else [("all", rows)]:
        write(f"{name}.csv", own.to_csv(index=False))
    corpus = load(tmp_path, coder="file" if in_files else "who", **KEYS)
    assert dict(zip(corpus.texts, corpus.labels, strict=True)) == dict(
        zip(VOTES, MAJORITY, strict=True)
    )
    assert corpus.votes[1] == (["P", "Q", "R"], [["a"], ["b"], ["a"]], "majority")
    assert "Settled by the majority: 1. Ties, left out as unlabelled: 2." in said(corpus)


def label_studio(own):
    def result(label):
        return [{"from_name": "topic", "value": {"choices": [label]}}]

    skipped = {"completed_by": 9, "was_cancelled": True, "result": []}
    given = [{"completed_by": {"id": 1, "email": c}, "result": result(x)} for c, x in own]
    return {"label": [*given, skipped]}


@pytest.mark.parametrize("name", ["a.jsonl", "printed.csv", "a.parquet"])
@pytest.mark.parametrize(
    "shape",
    [
        label_studio,
        lambda own: {"label": [{"label": x, "user": ord(c) - 80} for c, x in own]},
        lambda own: {"label": {"topic": [{"value": x, "user_id": c} for c, x in own]}},
        lambda own: {"label": [{"user_id": c, "values": {"q": {"value": x}}} for c, x in own]},
        lambda own: {"label": {"user_id": [c for c, _ in own], "value": [x for _, x in own]}},
        lambda own: {"label": [x for _, x in own], "annotators": [c for c, _ in own]},
        lambda own: {"q.responses": [x for _, x in own]},
        lambda own: {
            "q.responses": [*(x for _, x in own), "c"],
            "q.responses.users": [*(c for c, _ in own), "S"],
            "q.responses.status": ["submitted"] * len(own) + ["discarded"],
        },
    ],
)
def test_an_exports_annotations_are_votes_with_no_key_set(load, tmp_path, shape, name):
    records = [{"text": text} | shape(own) for text, own in ANSWERS.items()]
    table, path = pd.DataFrame(records), tmp_path / name
    if name.endswith("jsonl"):
        path.write_text("\n".join(map(json.dumps, records)))
    elif name.endswith("csv"):
        table.to_csv(path)
    elif shape is label_studio:  # parquet takes no number beside an object
        table.assign(label=[own[:-1] for own in table.label]).to_parquet(path)
    else:
        table.to_parquet(path)
    corpus = load(path, text="text", labels=table.columns[1])
    assert corpus.labels == MAJORITY
    assert [len(own.coders) for own in corpus.votes] == [3, 3, 2, 1, 3]


def test_the_coder_may_be_a_field_of_the_annotations_or_none(load, write):
    path = write("a.jsonl", json.dumps({"text": "x"} | label_studio(ANSWERS["most"])))
    assert load(path, coder="label.completed_by", **KEYS).votes[0].coders == ["P", "Q", "R"]
    assert load(path, coder="none", **KEYS).labels == [["a", "b"]]
    with pytest.raises(InputError, match='no column "coder".*Set corpora.mine.coder'):
        load(write("a.csv", ROWS.to_csv()), coder="coder", **KEYS)


def test_votes_are_stored_however_late_the_first_annotation_comes(write, tmp_path, monkeypatch):
    monkeypatch.setattr("conceptbag.corpora.build._BATCH_DOCUMENTS", 10)
    records = [{"text": "x", "label": None}] * 1_001 + [
        {"text": "y"} | label_studio(ANSWERS["tie"])
    ]
    settings = CorpusSettings(path=write("a.jsonl", "\n".join(map(json.dumps, records))), **KEYS)
    build_corpus("c", settings, locate("c", settings), tmp_path / "c.parquet")
    assert read_corpus(tmp_path / "c.parquet").votes[-2:] == [
        None,
        (["P", "Q"], [["a"], ["b"]], "tie"),
    ]


def test_rayyans_reviewers_are_coders_and_a_maybe_never_wins(load, write):
    words = {"i": "Included", "e": "Excluded", "m": "Maybe"}
    records = []
    for own in ("iie", "ie", "em", "mmi", "eem"):
        votes = ", ".join(f'"{c} {c}"=>"{words[x]}"' for c, x in zip("PQR", own, strict=False))
        records.append(f"TY  - JOUR\nAB  - {own}\nN1  - RAYYAN-INCLUSION: {{{votes}}}\nER  - \n")
    corpus = load(write("a.ris", "".join(records)))
    assert corpus.labels == [["relevant"], None, None, None, ["irrelevant"]]
    assert corpus.votes[1] == (["P P", "Q Q"], [["relevant"], ["irrelevant"]], "tie")


def test_in_prodigy_a_rejection_is_a_vote_and_an_unnamed_session_no_coder(load, write):
    def labels(*rows):
        keys = ("text", "_annotator_id", "label", "answer")
        lines = (json.dumps(dict(zip(keys, row.split(), strict=True))) for row in rows)
        return load(write("a.jsonl", "\n".join(lines)), **KEYS).labels

    rows = ["x P a accept", "x Q a reject", "y P a reject", "y P b accept", "y Q b accept"]
    assert labels(*rows) == [None, ["b"]]
    sessions = ["x 2024-02-06_10-17-19 a accept", "x 2024-02-07_09-00-00 b accept"]
    assert labels(*sessions, "y 2024-02-07_09-00-00 b reject") == [["a", "b"], None]


def test_files_that_disagree_are_coders_and_their_empty_lists_are_skips(load, write, tmp_path):
    for at, coder in enumerate("PQR"):
        cells = ([own[at]] * (own[at] != ".") for own in VOTES.values())
        rows = [{"id": t, "text": t, "label": own} for t, own in zip(VOTES, cells, strict=True)]
        write(f"{coder}.jsonl", "\n".join(map(json.dumps, rows)))
    assert load(tmp_path, **KEYS).labels == MAJORITY
    assert load(tmp_path, text="text", labels="file").labels == [["P", "Q", "R"]] * 5


def test_a_column_that_is_plainly_of_coders_needs_no_key(coded):
    rows = ["x,P,a", "x,Q,b", "y,P,b"]
    assert coded(*rows, columns="text,Annotator ID,label", coder=None).labels == [None, ["b"]]
    assert len(coded(*rows, columns="text,annotator,label", coder="none")) == 3
    assert len(coded(*rows, columns="text,reviewer,label", coder=None)) == 3
    alone = coded("x,P,a", "x,P,b", "y,Q,b", columns="text,coder,label", coder=None)
    assert (len(alone), alone.votes) == (3, None)


@pytest.mark.parametrize(("column", "is_taken"), [("Reviewer", True), ("year", False)])
def test_the_commands_find_a_column_by_what_it_holds(write, column, is_taken):
    rows = [f"text {n},{n}{c},{c},{'ab'[n % 2]}" for n in range(6) for c in "PQ"]
    path = write("a.csv", "\n".join([f"text,row,{column},label", *rows]))
    settings, corpus, _ = read_labelled([path], {"text": ["text"], "labels": "label"}, "none")
    assert (settings.coder, len(corpus)) == ((column, 6) if is_taken else (None, 12))
    assert f'"{column}"' in said(corpus)


def test_a_skip_is_no_vote_and_a_coders_last_answer_counts(coded):
    rows = [
        "x,Pat,a",
        "X ,  PAT ,b",
        "x,pat,",
        "x,Q,b",
        "x,R,",
        "y,Pat,a",
        "y,Q,a",
        "y,Q,a",
        "z,Q,",
    ]
    corpus = coded(*rows)
    assert corpus.labels == [["b"], ["a"], None]
    assert corpus.votes[0] == (["Pat", "Q"], [["b"], ["b"]], "agreed")
    assert "coded again, whose last answer counts: 2." in said(corpus)


def test_each_row_that_names_no_coder_is_a_vote(coded):
    corpus = coded("x,,a", "x,#N/A,a", "x,P,b", "y,,a", "y, ,b")
    assert corpus.labels == [["a"], None]
    assert "name no coder: 4." in said(corpus)


@pytest.mark.parametrize("a_row_a_label", [False, True])
def test_with_several_labels_each_needs_more_than_half(coded, a_row_a_label):
    texts = {
        "w": ["a;b", "a;b", "a;c"],
        "x": ["a;b", "a"],
        "y": ["a", "b", "c"],
        "z": ["a;b", "b;a"],
    }
    rows = [
        f"{text},{coder},{cell}"
        for text, own in texts.items()
        for coder, labels in zip("PQR", own, strict=False)
        for cell in (labels.split(";") if a_row_a_label else [labels])
    ]
    corpus = coded(*rows, label_separator=";")
    assert corpus.labels == [["a", "b"], ["a"], None, ["a", "b"]]
    assert [own.outcome for own in corpus.votes] == ["majority", "tied label", "tie", "agreed"]


@pytest.mark.parametrize("hedge", [["{},R,a;b"], ["{},R,a", "{},R,b"]])
def test_one_coders_hedging_gives_no_text_two_labels(coded, hedge):
    rows = [row.format(text) for text in "xyz" for row in ("{},P,a", "{},Q,b", *hedge)]
    expected = None if len(hedge) == 1 else ["b"]
    assert coded(*rows, label_separator=";").labels == [expected] * 3


def test_classes_are_renamed_and_excluded_before_the_vote(coded):
    rows = ["x,P,old", "x,Q,a", "y,P,misc", "y,Q,b", "z,P,misc", "z,Q,misc", "z,R,b"]
    assert coded(*rows, rename={"old": "a"}, exclude="misc").labels == [["a"], ["b"], None]


def test_a_texts_rows_are_on_one_side_with_one_group_and_date(coded):
    rows = [
        "x,P,a,train,,2024-01-02",
        "x,Q,a,test,g,2024-01-03",
        "x,R,a,,h,",
        "y,P,b,,,",
        "y,Q,b,train,,",
    ]
    corpus = coded(*rows, columns="text,who,label,s,g,d", split="s", group="g", date="d")
    assert (corpus.splits, corpus.groups) == (["test", "train"], ["g", None])
    assert corpus.dates == ["2024-01-02T00:00:00", None]
    assert all(each in said(corpus) for each in ("taken as test: 1", "their group", "their date"))


def test_copies_of_a_text_with_ids_of_their_own_stay_apart(coded):
    corpus = coded("1,x,P,a", "1,x,Q,a", "2,x,P,b", "2,x,Q,b", columns="id,text,who,label")
    assert (corpus.ids, corpus.labels) == (["1", "2"], [["a"], ["b"]])


def test_a_text_that_one_coder_edited_or_emptied_is_known_by_its_id(coded):
    rows = ["1,it's so,P,a", "1,it’s so,Q,b", "2,,P,a", "2,y,Q,b", "3,my crad is lost,P,a"]
    rows += ["3,my card is lost,Q,b", "4,one thing,P,a", "4,quite another,Q,b"]
    corpus = coded(*rows, columns="id,text,who,label")
    assert corpus.texts == ["it's so", "y", "my crad is lost", "one thing", "quite another"]
    assert corpus.labels == [None, None, None, ["a"], ["b"]]


def test_an_export_that_is_given_as_corrections_is_settled_too(load, write):
    records = [{"text": text} | label_studio(own) for text, own in ANSWERS.items()]
    sheet = write("back.jsonl", "\n".join(map(json.dumps, records)))
    texts = write("a.csv", "text,label\n" + "".join(f"{text},\n" for text in VOTES))
    assert load(texts, corrections=sheet, **KEYS).labels == MAJORITY


def test_a_coders_capitals_make_no_other_class(coded):
    corpus = coded("one,P,cat", "one,Q,Cat", "two,P,cat", "two,Q,Cat", "two,R,cat")
    assert corpus.labels == [["cat"], ["cat"]]
    assert [own.outcome for own in corpus.votes] == ["agreed", "agreed"]
    assert "Cat as cat" in said(corpus)


def test_classes_that_coders_tell_apart_by_letter_case_stay_apart(coded):
    corpus = coded("one,P,a", "one,Q,a", "two,P,A", "two,Q,A", "both,P,a", "both,Q,A")
    assert corpus.labels == [["a"], ["A"], None]
