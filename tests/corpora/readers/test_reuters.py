import pytest

from conceptbag.errors import InputError


@pytest.mark.parametrize(
    ("subset", "expected"),
    [
        ("modapte", {"1": ["grain", "oat"], "2": ["grain"], "3": [], "4": ["tin"], "5": ["grain"]}),
        ("slides", {"1": ["grain", "oat"], "4": ["tin"]}),
        ("ninety", {"1": ["grain"], "2": ["grain"], "5": ["grain"]}),
    ],
)
def test_subsets(load, data, subset, expected):
    corpus = load(data / "stories.sgm", subset=subset)
    assert dict(zip(corpus.ids, corpus.labels, strict=True)) == expected


def test_titles_and_texts_have_no_markup(load, data):
    texts = load(data / "stories.sgm").full_texts()
    assert texts[:2] == ["OATS <OAT> RISE\nPrices rose & held.", "GRAIN FALLS\n"]
    assert texts[4] == "\nHARVEST TABLE"


def test_stories_outside_the_ten_largest_classes_are_negatives(load, write):
    topics = ["rare", *"abcdefghij" * 2]
    stories = "".join(
        f'<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" NEWID="{number}">'
        f"<TOPICS><D>{topic}</D></TOPICS><TEXT><BODY>x</BODY></TEXT></REUTERS>"
        for number, topic in enumerate(topics)
    )
    labels = load(write("a.sgm", stories), subset="top10").labels
    assert labels == [[], *([topic] for topic in topics[1:])]


def test_a_cut_file_is_refused(load, data, write):
    with pytest.raises(InputError, match="cut short"):
        load(write("a.sgm", (data / "stories.sgm").read_bytes()[:-30]))
