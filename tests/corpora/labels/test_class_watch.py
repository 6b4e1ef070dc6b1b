import random
from itertools import count

import pytest

from conceptbag.corpora.checks import checked
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels import class_watch
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.errors import LimitError
from conceptbag.settings.corpus import CorpusSettings

WORDS = [f"word{number}" for number in range(300)]


def read(label_lists, known=(), **keys):
    settings = CorpusSettings(text="text", labels="label", **keys)
    documents = (Document(str(n), "", "words", own) for n, own in enumerate(label_lists))
    return sum(1 for _ in checked(documents, ReaderInput(settings, None), known))


@pytest.fixture
def draw():
    return random.Random(0)


def test_up_to_2000_classes_may_look_like_anything(draw):
    assert read([" ".join(draw.sample(WORDS, 30))] for _ in range(2_000)) == 2_000


@pytest.mark.parametrize("numbers", [range(2_001), count()], ids=["short", "endless"])
def test_ids_are_refused(numbers):
    with pytest.raises(
        LimitError, match=r"has \d+,\d+ classes.*like an id.*--labels.*--vocabulary"
    ):
        read([f"T-{number}"] for number in numbers)


@pytest.mark.parametrize(("words", "repeats"), [(8, 1), (40, 3)])
def test_free_text_is_refused_at_once(draw, words, repeats):
    texts = (" ".join(draw.sample(WORDS, words)) for _ in count())
    with pytest.raises(LimitError, match="has 2,001 classes.*look like free text"):
        read([text] for text in texts for _ in range(repeats))


@pytest.mark.parametrize("separator", [";", ", ", "|", "#", " "])
@pytest.mark.parametrize("sizes", [(1, 2, 3), (3,)])
def test_joined_labels_name_the_flag(draw, separator, sizes):
    classes = [f"x:{word}" for word in WORDS[:60]]
    cells = (separator.join(sorted(draw.sample(classes, draw.choice(sizes)))) for _ in count())
    with pytest.raises(LimitError, match=f"2,001 classes.*--label-separator to '[{separator}]'"):
        read([cell] for cell in cells)


def test_long_tails_are_taken(draw):
    ids = [f"c{number}" for number in range(5_000)]
    assert read([each] for each in ids for _ in range(2))  # sorted by class
    assert read([each] for each in ids * 2)  # all new at first
    assert read([ids[at : at + 5] for at in range(0, 5_000, 5)])  # several each, all new
    assert read(([each] for each in ids), known=set(ids))
    assert read(([each] for each in ids), sample={"per_class": 1})


@pytest.mark.parametrize("form", ["Name{0}, Given{1}", "top{1}|branch{2}|leaf{0}", "{3} {4}"])
def test_classes_with_separators_in_their_names_are_taken(draw, form):
    names = [form.format(n, n % 7, n % 49, *draw.sample(WORDS, 2)) for n in range(3_000)]
    assert read([name] for name in [*names, "top0", "Name0"] * 2)


def test_the_limit_holds_for_true_classes_too(monkeypatch):
    monkeypatch.setattr(class_watch, "MAX_CLASSES", 3_000)
    ids = [f"c{number}" for number in range(3_001)]
    assert read([ids[:-1]])
    with pytest.raises(LimitError, match="more than the limit of 3,000 classes"):
        read([ids[:-1], ids[-1:]], known=set(ids))
