"""Whatever is written comes back, and whatever is damaged is read or refused with a message."""

import csv
import html
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conceptbag.errors import ConceptbagError

seeded = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
texts = st.text("ab é,;\t|\"'\n<&>.-", min_size=1, max_size=20).map(lambda text: f"x{text}x")
lines = texts.map(lambda text: " ".join(text.split()))


@seeded
@given(st.lists(st.tuples(texts, lines), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_csv_round_trip(load, write, rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("text", "label"), *rows])
    corpus = load(write("a.csv", file.getvalue()), text="text", labels="label")
    assert corpus.texts == [text for text, _ in rows]
    assert corpus.labels == [[label] for _, label in rows]


def story(number, title, text):
    title, text = html.escape(title, quote=False), html.escape(text, quote=False)
    return (
        f'<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="{number}">'
        f"<TEXT><TITLE>{title}</TITLE><BODY>{text}</BODY></TEXT></REUTERS>\n"
    ).encode("latin-1")


def citation(number, title, text):
    wrapped = text.replace(" ", "\n      ")
    return f"PMID- {number}\nTI  - {title}\nAB  - {wrapped}\n\n".encode()


def ohsumed_record(number, title, text):
    return f".I {number}\n.T\n{title}\n.W\n{text}\n".encode()


@pytest.mark.parametrize(
    ("name", "record"), [("a.sgm", story), ("a.nbib", citation), ("ohsumed.87", ohsumed_record)]
)
@seeded
@given(pairs=st.lists(st.tuples(lines, lines), min_size=1, max_size=4))
def test_record_round_trip(load, write, name, record, pairs):
    content = b"".join(record(number, *pair) for number, pair in enumerate(pairs, 1))
    corpus = load(write(name, content))
    assert list(zip(corpus.titles, corpus.texts, strict=True)) == pairs


@seeded
@given(lines, texts)
def test_post_round_trip(load, write, subject, body):
    path = write("posts/group/1", f"Path: host\nSubject: {subject}\nLines: 1\n\n{body}\n")
    assert load(path.parents[1], format="newsgroups").full_texts() == [f"{subject}\n{body}"]


@pytest.mark.parametrize(
    "name", ["tickets.csv", "hearts.xml", "hearts.nbib", "ohsumed.87", "stories.sgm"]
)
@seeded
@given(place=st.floats(0, 1), cut=st.integers(0, 400), noise=st.binary(max_size=3))
def test_damage_never_gives_a_traceback(load, write, data, name, place, cut, noise):
    content = (data / name).read_bytes()
    start = int(place * len(content))
    path = write(name, content[:start] + noise + content[start + cut :])
    try:
        corpus = load(path, **({"text": "body", "labels": "tags"} if "csv" in name else {}))
    except ConceptbagError as error:
        assert name in str(error)
    else:
        assert len(set(corpus.ids)) == len(corpus.texts) > 0
