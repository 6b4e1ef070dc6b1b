"""Labelling tools' exports, in which a label may be denied, or answer one of several questions."""

import json

import pandas as pd
import pytest

from conceptbag.errors import InputError


@pytest.fixture(params=["a.jsonl", "printed.csv"])
def export(request, load, write):
    def export(*records, labels="label", **keys):
        rows = [{"text": f"text {number}"} | own for number, own in enumerate(records)]
        is_json = request.param.endswith("jsonl")
        text = "\n".join(map(json.dumps, rows)) if is_json else pd.DataFrame(rows).to_csv()
        return load(write(request.param, text), text="text", labels=labels, **keys)

    return export


@pytest.mark.parametrize(
    ("key", "yes", "no"),
    [
        ("value", 1.0, 0.0),
        ("value", True, False),
        ("value", "yes", "No"),
        ("score", 1, 0),
        ("score", 0.93, 0.07),
        ("confidence", 93, 0),
        ("answer", "accept", "reject"),
        ("answer", "yes", "no"),
        ("selected", True, False),
        ("is_correct", "true", "false"),
        ("isSelected", True, False),
        ("Score", 0.9, 0.1),
        ("confidence_score", 0.9, 0.1),
        ("prob", 0.9, 0.1),
        ("verdict", "accept", "reject"),
    ],
)
@pytest.mark.parametrize("name", ["label", "name"])
def test_a_denied_label_is_no_label(export, name, key, yes, no):
    first = [{name: "a", key: yes}, {name: "b", key: no}]
    numbered = [{name: 0, key: no}, {name: 1, key: yes}]
    corpus = export({"label": first}, {"label": first[1:]}, {"label": numbered})
    assert corpus.labels == [["a"], [], ["1"]]
    assert "scored below 0.5, left out: 3." in corpus.notes[0]


@pytest.mark.parametrize(
    "void",
    [
        {"status": "discarded"},
        {"status": "Rejected"},
        {"state": "draft"},
        {"answer": "ignore"},
        {"skipped": True},
        {"reviewStatus": "rejected"},
        {"label": ["b"], "accepted": False},
    ],
)
def test_a_void_annotation_leaves_its_text_unlabelled(export, void):
    gone = {"label": "b"} | void
    assert export({"label": [{"label": "a"}, gone]}, {"label": [gone]}).labels == [["a"], None]


@pytest.mark.parametrize(
    "cell",
    [
        [["a", 0.9], ["b", 0.1]],
        [["a", True], ["b", False]],
        {"labels": ["a", "b"], "scores": [0.9, 0.1]},
        [["a", "accept"], ["b", "reject"]],
        {"a": "accept", "b": "reject"},
        {"user_id": ["u", "v"], "value": ["a", "b"], "status": ["submitted", "discarded"]},
        [{"topic": "a", "value": True}, {"topic": "b", "value": False}],
        [{"Name": "a", "Score": 0.9}, {"Name": "b", "Score": 0.1}],
        [{"label": "a", "user": 1, "prob": 0.0}],
        {"topic": [{"value": "a"}], "tone": []},
        [{"result": [{"value": {"choices": ["a"]}}, {"from_id": 1, "to_id": 2, "labels": ["b"]}]}],
        [{"category": "a", "value": 1}, {"category": "b", "value": 0}],
    ],
)
def test_other_ways_to_pair_labels_with_verdicts(export, cell):
    assert export({"label": cell}).labels == [["a"]]


def test_a_value_that_numbers_the_options_denies_nothing(export):
    options = [{"label": {"label": name, "value": at}} for at, name in enumerate(["aa", "b", "c"])]
    assert export(*options).labels == [["aa"], ["b"], ["c"]]


def test_a_value_that_counts_votes_denies_at_zero(export):
    rows = [[{"label": "aa", "value": n}, {"label": "b", "value": 3 - n}] for n in (3, 0)]
    assert export(*({"label": own} for own in rows)).labels == [["aa"], ["b"]]


def test_statuses_may_stand_in_a_column_of_their_own(export):
    rows = [
        {"q.responses": ["a", "b"], "q.responses.status": ["submitted", "discarded"]},
        {"q.responses": [["a", "c"], ["b"]], "q.responses.status": ["submitted", "draft"]},
        {"q.responses": ["b"], "q.responses.status": ["discarded"]},
        {},
    ]
    assert export(*rows, labels="q.responses").labels == [["a"], ["a", "c"], None, None]


def label_studio(**answers):
    result = [{"from_name": name, "value": value, "score": 0.1} for name, value in answers.items()]
    return {"label": [{"id": 3, "was_cancelled": False, "result": result}]}


@pytest.mark.parametrize(
    "other",
    [
        {"text": ["odd"]},
        {"rating": 1},
        {"start": 0, "end": 4, "labels": ["PER"]},
        {"start": 0, "end": 1, "labels": ["PER"]},
        {"start_offset": 0, "end_offset": 4, "label": "PER"},
    ],
)
def test_a_comment_a_rating_or_a_span_beside_the_choice_is_no_label(export, other):
    tasks = [label_studio(more=other), label_studio(topic={"choices": ["a"]}, more=other)]
    assert export(*tasks).labels == [None, ["a"]]
    with pytest.raises(InputError, match="only spans, comments or ratings"):
        export(tasks[0])


def test_a_rating_can_be_named(export):
    task = label_studio(topic={"choices": ["a"]}, stars={"rating": 4})
    assert export(task, labels="label.stars").labels == [["4"]]


@pytest.mark.parametrize(
    "record",
    [
        label_studio(topic={"choices": ["a"]}, tone={"choices": ["calm"]}),
        {"label": {"topic": [{"value": "a"}], "tone": [{"value": "calm"}]}},
        {"label": [{"values": {"topic": {"value": "a"}, "tone": {"value": "calm"}}}]},
        {"label": [{"question": "topic", "answer": "a"}, {"question": "tone", "answer": "calm"}]},
        {"label": [{"name": "topic", "value": "a"}, {"name": "tone", "value": "calm"}]},
        {
            "label": [
                {"name": "topic", "radio_answer": {"name": "a"}},
                {"name": "tone", "checklist_answers": [{"name": "calm"}]},
            ]
        },
    ],
)
def test_of_two_questions_one_must_be_named(export, record):
    with pytest.raises(
        InputError, match="several questions.*labels to one of: label.topic, label.tone"
    ):
        export(record)
    assert export(record, labels="label.topic").labels == [["a"]]
    with pytest.raises(InputError, match="label.topic, .*label.tone"):
        export(record, labels="label.topix")


def test_a_second_question_is_noticed_however_late(export):
    tasks = [label_studio(topic={"choices": ["a"]})] * 1_001
    with pytest.raises(InputError, match="several questions"):
        export(*tasks, label_studio(tone={"choices": ["calm"]}))


def tasks(*rows):
    return [
        dict(zip(("text", "label", "answer"), row.split(), strict=True), _task_hash=1)
        for row in rows
    ]


def test_a_rejection_of_the_only_class_is_a_negative(export):
    assert export(*tasks("x A accept", "y A reject", "z A ignore")).labels == [["A"], [], None]


def test_the_answers_about_one_text_make_one_document(export):
    rows = ["w A accept", "x A accept", "y A reject", "z A reject"]
    corpus = export(*tasks(*rows, "w B accept", "x B reject", "y B reject"))
    assert (corpus.texts, corpus.labels) == (list("wxyz"), [["A", "B"], ["A"], [], None])


def test_a_discarded_record_is_unlabelled_but_a_tickets_status_is_no_verdict(load, write):
    keys = {"text": "text", "labels": "label"}
    record = '{"text": "x", "label": "a", "status": "Discarded"}'
    assert load(write("a.jsonl", record), **keys).labels == [None]
    assert load(write("a.csv", "text,label,answer\nx,a,reject\n"), **keys).labels == [["a"]]


def test_minus_one_is_unscreened_only_where_the_column_says_so(export):
    def column(name, *cells, **keys):
        return export(*({name: cell} for cell in cells), labels=name, **keys)

    assert column("included", 1, 0, -1).labels == [["1"], ["0"], None]
    assert column("Screened", "1.0", "0.0", "\u22121").labels == [["1.0"], ["0.0"], None]
    assert column("included", 1, -1).labels == [["1"], ["-1"]]
    mood = column("label", 1, 0, -1)
    assert mood.labels == [["1"], ["0"], ["-1"]]
    assert mood.notes[0].endswith("set corpora.mine.exclude to -1.")
    assert column("label", 1, 0, -1, exclude=-1).labels == [["1"], ["0"], None]


def test_rayyans_decisions_are_found_in_a_column_of_notes(export):
    notes = [
        'Cited by: 3 | RAYYAN-INCLUSION: {"A"=>"Included", "B"=>"Included"} | RAYYAN-LABELS: x',
        'RAYYAN-INCLUSION: {"A"=>"Excluded"}',
        'RAYYAN-INCLUSION: {"A"=>"Excluded", "B"=>"Included"}',
        'RAYYAN-INCLUSION: {"A"=>"Maybe"}',
        "Cited by: 3",
    ]
    corpus = export(*({"label": note} for note in notes))
    assert corpus.labels == [["relevant"], ["irrelevant"], None, None, None]


def test_a_sheet_whose_answers_are_all_verdicts_is_an_export(load, write):
    rows = "text,label,answer\nx,a,accept\ny,a,reject\n"
    assert load(write("a.csv", rows), text="text", labels="label").labels == [["a"], []]
    rows += "z,a,call them back\n"
    assert load(write("a.csv", rows), text="text", labels="label").labels == [["a"]] * 3


def test_categories_that_nobody_has_judged_are_unlabelled(export):
    rows = [{"label": {"a": None, "b": None}}, {"label": {"a": 0, "b": None}}]
    assert export(*rows).labels == [None, []]
