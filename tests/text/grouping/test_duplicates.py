import numpy as np
import pytest

from conceptbag.text.grouping.duplicates import text_groups
from conceptbag.text.tokenizer import Tokenizer

TEXT = "the printer jams whenever paper runs low"


def groups(*texts, counted=None):
    return text_groups(texts, Tokenizer.for_language("english"), counted).tolist()


@pytest.mark.parametrize(
    "copy",
    [
        f"#4711 {TEXT}",
        f"[INC00af7c3] {TEXT}",
        f"Re: {TEXT.upper()}!",
        f"Zorblax: {TEXT}",
        "Paper running low? The printers jam.",
    ],
)
def test_what_no_model_can_use_makes_no_difference(copy):
    assert groups(TEXT, copy, "a scanner jams whenever paper runs low", "a new scanner") == [
        0,
        0,
        1,
        2,
    ]


def test_short_texts_go_by_all_their_words_and_by_numbers_that_recur():
    assert groups("#1 printer broken", "#2 printer broken") == [0, 0]
    assert groups("what is my name", "what is your name", "my car", "your car") == [0, 1, 2, 3]
    assert groups("error 404", "Error 404", "error 500", "error 500") == [0, 0, 1, 1]
    assert groups("red apple", "green apple", "", "?") == [0, 1, 2, 2]


def test_a_test_text_does_not_change_which_training_texts_go_together():
    training = [f"Zorblax: {TEXT}", TEXT]
    assert groups(*training, "Zorblax", counted=np.array([True, True, False]))[:2] == [0, 0]
    assert groups(*training, "Zorblax")[:2] == [0, 1]


def test_different_clauses_in_a_script_with_no_blanks_are_no_copies():
    clauses = ["我的卡还没有到", "我想取消这个订单", "密码忘记了怎么办", "我的卡还没有到"]
    texts = [f"您好，{clause}。谢谢，再见" for clause in clauses]
    assert text_groups(texts, Tokenizer()).tolist() == [0, 1, 2, 0]
