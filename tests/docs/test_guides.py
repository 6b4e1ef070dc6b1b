"""The tutorial and each guide, carried out as they stand on a few invented texts."""

import random

import pytest

from conceptbag.errors import ConceptbagError
from docs.pages import DOCS, blocks, name_of, script
from docs.reader import Reader, promised_files
from invented import make_corpus

GUIDES = sorted(DOCS.glob("guides/*.md"))
# Texts a class. The guides need enough for two batches, and for 100 dimensions.
SIZE_FOR_GUIDES, SIZE_FOR_TUTORIAL = 60, 20


def write_practice_files(folder, size):
    """By their own script, from invented records."""
    practice = script("practice_files.py")
    texts, labels = make_corpus(dict.fromkeys(practice["CLASSES"], size))
    records = []
    for number, (text, (label,)) in enumerate(zip(texts, labels, strict=True)):
        title, abstract = f"{label} {text}".split("\n")
        headings = [label, "Humans"][: 1 + number % 2]
        records.append(
            {
                "id": str(400_000 + number),
                "title": title,
                "abstract": abstract,
                "text": f"{title}\n{abstract}",
                "labels": label,
                "subjects": ";".join(map(practice["uri_of"], headings)),
                "headings": ";".join(headings),
                "journal": f"Journal {number % 17}",
                "date": f"{1977 + number % 3}-{1 + number % 11:02}-01",
            }
        )
    random.Random(0).shuffle(records)
    practice["write_files"](folder, records)


@pytest.fixture
def reader(page, tmp_path, monkeypatch, brief_networks):
    write_practice_files(tmp_path, SIZE_FOR_GUIDES if page in GUIDES else SIZE_FOR_TUTORIAL)
    monkeypatch.chdir(tmp_path)
    with Reader() as reader:
        yield reader


@pytest.mark.parametrize("page", [DOCS / "tutorial.md", *GUIDES], ids=name_of)
def test_the_commands_run_and_write_what_the_page_promises(page, reader):
    assert any(block.info == "sh" for block in blocks(page))
    reader.follow(page)
    assert [str(path) for path in promised_files(page) if not path.exists()] == []


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.md"


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("conceptbag init labelled.csv --txet text", AssertionError),
        ("conceptbag init missing.csv", ConceptbagError),
        ("cp missing.csv copy.csv | cat", AssertionError),
    ],
)
def test_a_wrong_command_stops_the_reader(line, fault, page, reader):
    page.write_text(f"```sh\n{line}\n```\n")
    with pytest.raises(fault):
        reader.follow(page)


def test_a_promised_file_is_looked_for(page, reader):
    page.write_text("Open `results/main/report.html`, `texts/a.annif` or `results/STUDY/x`.")
    assert list(map(str, promised_files(page))) == ["results/main/report.html", "texts/a.annif"]
