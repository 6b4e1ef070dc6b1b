"""Threads, quotes, templates and near-copies are found in the texts alone."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag.text.grouping.passages import Passages, words_in_batches
from conceptbag.text.grouping.related import find_related
from invented import WORDS, make_corpus, make_threads

OTHERS = make_corpus({"a": 100})[0]


def words(seed, count=30):
    return " ".join(np.random.default_rng(seed).choice(WORDS, count))


def groups_of(texts, labels=None):
    labels = np.zeros(len(texts), int) if labels is None else np.array(labels)
    matrix = csr_array(labels[:, None] == np.unique(labels))
    groups = find_related(texts, np.arange(len(texts)), matrix).groups
    found = (np.flatnonzero(groups == number).tolist() for number in np.unique(groups))
    return sorted(own for own in found if len(own) > 1)


TEMPLATE = (
    "Dear {}, your parcel {} has left our store and should reach you within three days, by {}"
)
CHINESE = "我上周订购的笔记本电脑到现在还没有送到请尽快帮我查询物流信息"


@pytest.mark.parametrize(
    "related",
    [
        [f"Lost key\n{words(1)}", f"RE: lost  key\n{words(2)}", f"AW: Re[2]: Lost key\n{words(3)}"],
        ["My card has not come yet.", "Any news?\n> My card has\n> not come yet.\nThanks"],
        [f"{words(1, 300)} {words(2, 200)}", f"{words(3, 99)} > {words(2, 200)} {words(4)}"],
        [TEMPLATE.format(WORDS[n], 1000 + n, WORDS[9 + n]) for n in range(5)],
        [words(1), words(1).replace(words(1).split()[14], "changed").upper()],
        [words(5, 16), " ".join(word for at, word in enumerate(words(5, 16).split()) if at % 3)],
        [CHINESE, f"还没有回复。{CHINESE}谢谢"],
    ],
    ids=["thread", "short quote", "long quote", "template", "near-copy", "many edits", "no blanks"],
)
def test_related_texts_make_one_group_and_no_other_text_joins(related):
    assert groups_of(related + OTHERS) == [list(range(len(related)))]


def test_one_subject_or_a_common_start_relates_nothing():
    unrelated = [f"Question\n{words(1)}", f"Question\n{words(2)}", "", "?", "Re:", "Re:"]
    unrelated += ["How do I top up?", "How do I top up by card or cheque?"]
    assert groups_of(unrelated + OTHERS) == []


def test_a_disclaimer_under_every_text_chains_no_threads():
    texts, _, threads = make_threads({"a": 40})
    found = groups_of([f"{text}\n{words(0, 80)}" for text in texts])
    assert found == [np.flatnonzero(threads == number).tolist() for number in range(40)]


def test_a_template_that_makes_up_a_class_is_how_that_class_is_written():
    filled = [TEMPLATE.format(WORDS[n], n, WORDS[50 + n]) for n in range(24)]
    found = groups_of(filled + OTHERS, [1] * 24 + [0] * 100)
    assert max(map(len, found)) == 10


def test_the_pairs_that_are_compared_grow_with_the_number_of_texts():
    def pairs(count):
        texts = [
            f"{words(row // 2)} {words(row + count, 8)} {words(10**6)}" for row in range(count)
        ]
        return sum(len(own.texts) for own in Passages.of(list(words_in_batches(texts)), 150)[1])

    assert (pairs(200), pairs(800)) == (2 * 200, 2 * 800)


def test_blurred_passages_tell_near_copies_and_hardly_any_single_passage():
    texts = make_threads({"a": 60})[0]
    known = Passages.of(list(words_in_batches(texts[:90:3] + texts[91::3])), 150)[0].blurred()
    assert known.has_near_copy_of(texts[1:90:3]).all()  # replies to a known message
    assert known.has_near_copy_of(texts[90::3]).all()  # messages that a known reply quotes
    assert not known.has_near_copy_of(make_threads({"a": 60}, seed=1)[0]).any()
    # Of the 120^4 runs of these words, thousands have each hash.
    assert 120**4 / 2**known.bits > 1000
