"""Reference files and training sets that say what they are, and files that are something else."""

import gzip
import json

import pytest
import rispy

from conceptbag.cli.corpus_options import corpus_settings, read_labelled
from conceptbag.corpora.references.ris import labelled_record
from conceptbag.corpora.stream import stream_documents
from conceptbag.errors import InputError, LimitError

TITLES = ['"Slow" cafés', "Jams"]
TEXTS = ["50% of pages & forms are slow", "Paper jam"]
LABELS = [["speed", "web pages"], ["hardware"]]
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU One, A
   Two, B
TI {TITLES[0]}
DE speed; web
   pages
ID NO ID
C3 A tag of today
AB 50% of pages
   & forms are slow
UT WOS:1
ER

PT J
TI Jams
DE hardware
AB Paper jam
UT WOS:2
ER

EF"""
WOS_TABS = f"""PT\tAU\tTI\tDE\tID\tAB\tUT
J\tOne, A\t{TITLES[0]}\tspeed; web pages\tNO ID\t{TEXTS[0]}\tWOS:1\t
J\t\tJams\thardware\t\tPaper jam\tWOS:2\t
"""
BIBTEX = r"""% Encoding: UTF-8
@string{t = "Jams"}
@Article{one,
  Title = {{"Slow" caf{\'e}s}},
  Abstract = {50% of \emph{pages}
     & forms are slow},
  keywords = {speed, web pages}
}
@comment{nothing}
@book{two, title = t, abstract = "Paper {jam}", author_keywords = {hardware}, year = 2020}
"""
RIS = f"""DB  - A base
TI  - {TITLES[0]}
AB  - {TEXTS[0]}
KW  - speed
TY  - JOUR
KW  - web pages
ER  - 

TI  - Jams
AB  - Paper jam
KW  - hardware
TY  - BOOK
ER  - 
"""  # noqa: W291


def without_flags(path):
    corpus = read_labelled([path], {}, "none")[1]
    new = stream_documents(corpus_settings([path], {}), [path])
    assert [each.text for each in new] == corpus.texts
    return corpus


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("savedrecs.txt", "\ufeff" + WOS.replace("\n", "\r\n")),
        ("savedrecs.ciw", WOS.replace("ER\n", "")),
        ("joined.txt", WOS.replace("ER\n\nPT", "ER\n\nEF\n\ufeffFN Web of Science\nVR 1.0\nPT")),
        ("savedrecs.txt", WOS_TABS),
        ("savedrecs.tsv.gz", WOS_TABS),
        ("library.bib", BIBTEX),
        ("scopus.txt", "Scopus\nEXPORT DATE: 1 May 2024\n\n" + BIBTEX),
        ("repeats.bib", BIBTEX.replace("{speed, ", "{speed}, keywords = {")),
        ("a.ris", RIS),
        ("wiley.txt", 'Record #1 of 2\nContent: text/plain; charset="UTF-8"\n\n' + RIS),
        ("endnote.ris", RIS.replace("KW  - speed", "KW  - speed\nweb pages\nUK  - Other")),
        ("spaced.txt", "null\n" + WOS.replace("\n", "\n\n")),
        ("old.bib", "% @book{old,\n%  title = {Gone}}\n@xdata{x, year = 1}\n" + BIBTEX),
        ("pieces.bib", '@string{J = "J" # {a}}' + BIBTEX.replace('"Jams"', 'j # "ms"')),
        ("export", RIS),
        ("pasted.txt", RIS.replace("  - ", " - ")),
    ],
)
def test_references_need_no_flags(load, write, name, text):
    corpus = without_flags(write(name, text))
    assert (corpus.titles, corpus.texts, corpus.labels) == (TITLES, TEXTS, LABELS)
    assert load(write(name, text), format="table").sha256 == corpus.sha256


def test_a_librarys_attachments_are_no_classes(write):
    for number in range(3):
        write(f"export/files/{number}/paper.txt", "Attached")
    assert without_flags(write("export/library.ris", RIS).parent).labels == LABELS


def test_ids_and_other_fields(load, write):
    assert load(write("a.txt", WOS)).ids == load(write("b.txt", WOS_TABS)).ids == ["WOS:1", "WOS:2"]
    assert load(write("a.txt", WOS), text="TI", labels="keywords_plus").labels == [["NO ID"], None]
    assert load(write("a.txt", WOS_TABS.encode("utf-16")), encoding="utf-16").texts == TEXTS
    corpus = load(write("a.bib", BIBTEX.replace("two", "one")), labels="entry_type")
    assert (corpus.ids, corpus.labels) == (["one", "one#2"], [["article"], ["book"]])


def screened(*notes):
    return "".join(f"TY  - JOUR\nAB  - x\nKW  - k\nN1  - Seen\nN1  - {n}\nER  - \n" for n in notes)


@pytest.mark.parametrize("keys", [{}, {"labels": "notes"}, {"text": "abstract", "labels": "notes"}])
def test_screening_decisions_are_the_labels(load, write, keys):
    notes = ["ASReview_relevant", "<p>ASReview_irrelevant</p>", "ASReview_not_seen"]
    files = [write("new.ris", screened("None")), write("old.ris", screened(*notes))]
    assert load(files, **keys).labels == [None, ["relevant"], ["irrelevant"], None]
    assert load(files, labels="keywords").labels == [["k"]] * 4


def test_a_guess_written_into_a_record_is_not_learnt(load, write):
    lines = ["TY  - JOUR", "AB  - Paper jam", "KW  - hardware"]
    text = labelled_record(lines, ["hardware", "web"], {"scores": [0.9, 0.8]})
    assert rispy.loads(text.replace("\r", ""))[0]["keywords"] == ["hardware", "web"]
    assert load(write("a.ris", text)).labels == [["hardware"]]


@pytest.mark.parametrize("start", ["N1  - Mine\n", "N1  - <div>\n<p>"])
def test_nor_is_it_once_a_manager_has_rewritten_the_record(load, write, start):
    text = labelled_record(["TY  - JOUR", "AB  - Jam", "KW  - own"], ["<b> & c"], {})
    assert not set("<>&") & set(text.partition("N1")[2])
    text = text.replace("KW  - <", "<").replace("N1  - ", start)
    corpus = load(write("a.ris", text), text=["abstract"], labels="keywords")
    assert (corpus.texts, corpus.labels) == (["Jam"], [["own"]])


def test_latex_loses_no_word(load, write):
    title = r"\texttt{One} \textit{two} \mine{six} \& {\"o}l \href{x:y}{ten}"
    assert load(write("a.bib", f"@book{{a, title={{{title}}}}}")).titles == ["One two six & öl ten"]


def test_strings_that_multiply_are_refused(load, write):
    with pytest.raises(LimitError):
        load(write("a.bib", "@string{a = {%s}}" % ("x" * 9_000) + "@string{a = a # a}" * 40))


@pytest.mark.parametrize(
    "rows",
    [
        "text,label\n@string (x=1),a\n",
        "text,label\nAU  - x,a\nTY  - y,a\n",
        "PT\tEN\tTI\ttext\tlabel\nab\tb\tc\td\ta\n",
    ],
)
def test_a_tables_texts_may_look_like_references(load, write, rows):
    assert load(write("a.csv", rows), text="text", labels="label").labels[0] == ["a"]


def test_a_label_may_be_longer_than_its_text(write):
    lists = {"train": [["hi", "greeting"], ["yo", "greeting"]], "eval": [["ho", "greeting"]]}
    assert without_flags(write("a.json", json.dumps(lists))).texts == ["hi", "yo", "ho"]


RASA = """version: "3.1"
nlu:
- intent: no
  examples: |
    - not to [Oslo](city) or [NYC](city:New York)
    - from [Bonn]{"entity": "city", "role": "start"} [sic]
- synonym: Oslo
  examples: |
    - Christiania
- intent: faq/hours
  metadata: {topic: x}
  examples:
  - text: |
      open on [Monday][{"entity": "day"}, {"entity": "date"}]?
    metadata: {mood: calm}
stories: []
"""


def test_rasas_examples_lose_their_markup(write):
    write("data/rules.yml", "rules: []\n")
    path = write("data/nlu.yml", RASA)
    write("config.yml", "language: en\n")
    for corpus in map(without_flags, (path, *path.parents[:2])):
        assert corpus.texts == ["not to Oslo or NYC", "from Bonn [sic]", "open on Monday?"]
        assert corpus.labels == [["no"], ["no"], ["faq/hours"]]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "row", [lambda *own: own, lambda *own: own[::-1], lambda text, x: (text, {"cats": {x: 1}})]
)
def test_pairs_under_each_splits_name(load, write, row, indent):
    lists = {"oos_test": [row("one", "a")], "val": [row("two", "b")], "train": [row("six", "a")]}
    path = write("a.json", json.dumps(lists, indent=indent))
    corpus = without_flags(path)
    assert (corpus.texts, corpus.labels) == (["one", "two", "six"], [["a"], ["b"], ["a"]])
    assert corpus.splits == ["test", "train", "train"]
    assert load(path, sheet="val").texts == ["two"]


def test_records_under_each_splits_name(load, write):
    lists = {"name": "x", "train": [{"t": "one"}], "test": [{"t": "two"}]}
    corpus = load(write("a.json", json.dumps(lists)), text="t")
    assert (corpus.texts, corpus.splits) == (["one", "two"], ["train", "test"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "%0 Journal Article\n%T One\n%X Text\n", "EndNote's tagged text.*as RIS"),
        ("a.txt", "RT Journal Article\nT1 One\nAB Text\n", "RefWorks"),
        ("a.txt", "Record 1\nTitle: One\nAbstract: Text\n\n" * 3, "a tag on each line"),
        ("a.txt", "<1>\nTI  - One\nAB  - Text\n\n" * 3, "a tag on each line"),
        ("a.txt", "PMID- 1\nAB  - Text\n", "PubMed's tagged text.*format to medline"),
        ("a.txt", "text,label\none,a\n", "looks like a table.*mine.text"),
        ("a.txt", "sentence;mood\none;a\ntwo;b\n", "looks like a table"),
        ("a.txt", "Scopus\nEXPORT DATE: 1 May 2024\n\nOne\n", "Scopus's plain text"),
        ("a.txt", "1. J One. 2024.\n\nText\n\nPMID: 1\n", "PubMed's abstracts"),
        ("a.txt", "one\ta\ntwo\tb\nsix\ta\n", "looks like a table"),
        ("a.txt", '{"text": "one"}\n', "looks like JSON"),
        ("a.txt", "<!DOCTYPE html>\n<p>Log in</p>\n", "a web page"),
        ("a.txt", "## intent:greet\n- hello\n", "Rasa's older Markdown"),
        ("a.txt", "%PDF-1.4\n1 0 obj\n", "a PDF file"),
        ("a.csv", b"PK\x03\x04\xff", "such as .xlsx"),
        ("a.csv", gzip.compress(b"text\n"), "a compressed file"),
        ("a.enw", "%0 Journal Article\n%T One\n", "EndNote's tagged text"),
        ("a.txt", "PT\tTI\tAB\nJ\tOne\nmore\tText\n", "Line 3 of a.txt does not fit"),
        ("a.bib", "@book{a, title={x}\n keywords={y}}\n", "a comma follows each field"),
        ("a.bib", "@book{a, title={x } y}, keywords={y}}\n", "line 1 of a.bib"),
        ("a.yml", "texts: [one]\n", "not Rasa's training data"),
        ("a.yml", "nlu:\n- [", "not sound YAML"),
        ("a.bib", "@book{a, title={x}\n\n@book{b, title={y}}\n", "line 1 of a.bib"),
    ],
)
def test_a_file_that_is_something_else_is_refused_by_name(load, write, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content), encoding="latin-1")


def test_plain_lines_stay_lines(load, write):
    chat = "Agent: Hello\nUser: RT this, please\nAgent: PT is at 5\nUser: OK thanks\n@all {x}\n"
    assert len(load(write("a.txt", chat))) == 5
    assert load(write("a.txt", "text,label\n"), format="lines").texts == ["text,label"]
