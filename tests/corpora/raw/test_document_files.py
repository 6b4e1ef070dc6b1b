import shutil
import sys

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib import rc_context
from matplotlib.figure import Figure

from conceptbag.errors import InputError


def pdf(path, text):
    figure = Figure()
    figure.text(0.1, 0.5, text)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(path, format="pdf")
    return path


@pytest.fixture
def papers(write):
    folder = write("papers/b/plain.txt", "Plain").parents[1]
    (folder / "a").mkdir()
    pdf(folder / "a/one.PDF", "A \ufb01ne café")
    pdf(folder / "a/scan.pdf", "")
    word = docx.Document()
    word.add_paragraph("First ").add_run("line").bold = True
    word.add_table(1, 1).cell(0, 0).text = "In a table"
    word.save(folder / "b/two.docx")
    return folder


def test_pdf_and_word_files_give_their_text_and_a_scan_is_named(load, papers):
    corpus = load(papers)
    assert corpus.texts == ["A fine café", "Plain", "First line\nIn a table"]
    assert corpus.labels == [["a"], ["b"], ["b"]]
    assert "needs OCR first. They are: a/scan.pdf." in corpus.notes[0]
    assert load(shutil.make_archive(str(papers), "zip", papers)) == corpus
    assert load(papers / "a/one.PDF").texts == ["A fine café"]
    with pytest.raises(InputError, match="gives no documents.*OCR"):
        load(papers / "a/scan.pdf")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.pdf", b"%PDF-1.4\n1 0 obj", "Cannot read a/cut.pdf in papers: it is damaged"),
        ("cut.docx", b"PK\x03\x04", "Cannot read a/cut.docx"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "a/old.doc in papers looks like an older Office file"),
        ("login.pdf", b"<!DOCTYPE html>", "a/login.pdf in papers looks like XML or a web page"),
        ("savedrecs.txt", b"FN Clarivate\nVR 1.0\n", "looks like Web of Science"),
        ("photo", b"\x89PNG\r\n", "looks like an image"),
        ("rows.csv", b"a,b\n", "looks like a table, and not one text"),
    ],
)
def test_another_kind_of_file_is_not_read_as_bytes(load, write, name, content, message):
    write("papers/b/plain.txt", "Plain")
    with pytest.raises(InputError, match=message):
        load(write(f"papers/a/{name}", content).parents[1], encoding="latin-1")


def test_the_missing_extra_is_named(load, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(InputError, match='a.pdf needs the extra "documents"'):
        load(write("a.pdf", "%PDF-1.4"))


def test_words_copies_of_a_text_box_and_of_moved_text_are_not_read(load, tmp_path):
    word = docx.Document()
    run = "<w:r><w:t>box</w:t></w:r>"
    copies = (
        f"<m:Choice>{run}</m:Choice><m:Fallback>{run}</m:Fallback><w:moveFrom>{run}</w:moveFrom>"
    )
    word.element.body.append(parse_xml(f'<w:p {nsdecls("w")} xmlns:m="x:m">{copies}</w:p>'))
    word.save(tmp_path / "a.docx")
    assert load(tmp_path / "a.docx").texts == ["box"]
