import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from conceptbag.corpora.vocabularies import formats as opening
from conceptbag.corpora.vocabularies.entry import Entry
from conceptbag.corpora.vocabularies.hierarchy import broader_matrix
from conceptbag.corpora.vocabularies.mesh import read_tree
from conceptbag.corpora.vocabularies.reading import corpus_vocabulary, read_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError, LimitError
from conceptbag.settings.corpus import CorpusSettings

EX = "http://example.org/"
RDF_XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/"> <!ENTITY other SYSTEM "{other}">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:skos="http://www.w3.org/2004/02/skos/core#">
  <skos:Concept rdf:about="&ex;cat"><skos:prefLabel>cats&other;</skos:prefLabel></skos:Concept>
  <skos:Concept rdf:about="dog"><skos:prefLabel>dogs</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


def classes(vocabulary):
    """Each id's name, synonyms and parents."""
    ids = [each.removeprefix(EX) for each in vocabulary.ids]
    parents = [[ids[at] for at in np.flatnonzero(row)] for row in vocabulary.broader.toarray()]
    own = zip(vocabulary.names, vocabulary.synonyms, parents, strict=True)
    return dict(zip(ids, own, strict=True))


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("a.ttl", "turtle"),
        ("a.RDF.gz", "xml"),
        ("a.xml", "pretty-xml"),
        ("a.nt.gz", "nt"),
        ("a.n3", "n3"),
        ("a.skos", "turtle"),
        ("a.jsonld", "json-ld"),
        ("a.json.gz", "json-ld"),
    ],
)
def test_skos_in_each_syntax(data, write, name, syntax):
    text = rdflib.Graph().parse(data / "animals.ttl").serialize(format=syntax)
    vocabulary = read_vocabulary(write(name, "\ufeff" + text.replace("\n", "\r\n")))
    assert classes(vocabulary) == {
        "animal": ("animals", [], []),
        "cat": ("cats", ["felines", "kats"], ["animal"]),
        "dog": ("dogs", ["hounds"], ["animal"]),
        "elk": ("älgar", [], []),
        "nameless": ("nameless", [], []),
    }
    assert vocabulary.offered.all()


def test_names_are_in_the_corpus_language_where_there_is_one(data):
    finnish = classes(read_vocabulary(data / "animals.ttl", "finnish"))
    assert (finnish["cat"][:2], finnish["dog"][:2]) == (("kissat", ["katit"]), ("dogs", ["hounds"]))
    name, synonyms, _ = classes(read_vocabulary(data / "animals.ttl", "none"))["cat"]
    assert (name, set(synonyms)) == ("cats", {"kissat", "felines", "katit", "kats"})


def test_rdf_xml_reads_no_other_file(write):
    path = write("a.rdf", RDF_XML.format(other=write("other.txt", "LEAK").as_uri()))
    assert classes(read_vocabulary(path)) == {"cat": ("cats", [], []), "dog": ("dogs", [], [])}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", '<x:1>\tCats, wild\t59.1\nx:2\t"Hot" dogs\n<x:3>\n<x:4>\t\t\n'),
        ("a.TSV.gz", '\ufeffMy list\r\n\r\nURI\tLabel\r\nx:1\tCats, wild\r\nx:2\t"Hot" dogs'),
        ("a.txt", 'Tunnus\tNimi\nx:1\t"Cats, wild"\n\t\nx:2 \t"""Hot"" dogs"\n'),
        ("a.tsv", 'Cats, wild\t<x:1>\n"Hot" dogs\t<x:2>\n'),
        ("a.tsv", 'x:1;Cats, wild\nx:2;"""Hot"" dogs"\n'),
        (
            "a.csv",
            'uri,notation,label_fi,label_en\nx:1,5,k,"Cats, wild"\nx:2,,"""Hot"" dogs",\nx:3,,,',
        ),
        ("a.csv", 'Export;;\n;;\nLabel_EN;Notation;URI\nCats, wild;;<x:1>\n"""Hot"" dogs";;x:2\n'),
    ],
)
def test_tables_as_they_are_saved(write, name, content):
    assert classes(read_vocabulary(write(name, content))) == {
        "x:1": ("Cats, wild", [], []),
        "x:2": ('"Hot" dogs', [], []),
    }


def test_a_repeated_id_gives_a_synonym(write):
    path = write("a.tsv", "1\tcats\n2\tdogs\n1\tfelines\n")
    assert classes(read_vocabulary(path)) == {"1": ("cats", ["felines"], []), "2": ("dogs", [], [])}


def test_a_heading_has_a_parent_for_each_tree_number(write):
    lines = "Eye;A01.4.5\nHead;A01\n  Sense Organs;A09\nEye;A09.3\n"
    assert classes(read_vocabulary(write("tree.csv.gz", lines))) == {
        "Eye": ("Eye", [], ["Head", "Sense Organs"]),
        "Head": ("Head", [], []),
        "Sense Organs": ("Sense Organs", [], []),
    }


def test_descriptors_have_synonyms_and_serve_as_a_tree(data, write):
    path = write("desc.gz", (data / "descriptors.xml").read_bytes())
    synonyms = ["Myocardial Diseases", "Cardiomyopathies, Primary"]
    assert classes(read_vocabulary(path, "german")) == {
        "Heart Diseases": ("Heart Diseases", [], []),
        "Cardiomyopathies": ("Cardiomyopathies", synonyms, ["Heart Diseases"]),
        "Myocarditis": ("Myocarditis", [], ["Cardiomyopathies"]),
        "Female": ("Female", [], []),
    }
    assert read_tree(path).places("myocarditis") == ["C14.280.238.625"]


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 6))))
def test_only_links_on_a_cycle_are_lost(links):
    entries = [Entry(str(i), [], broader=[str(p) for c, p in links if c == i]) for i in range(6)]
    kept = broader_matrix(entries).toarray()
    whole = np.array([[(child, parent) in links for parent in range(6)] for child in range(6)])
    assert not np.linalg.matrix_power(kept, 6).any()
    assert (kept <= whole).all()
    reaches = np.linalg.matrix_power(kept + np.eye(6), 6) > 0
    assert all(reaches[parent, child] for child, parent in np.argwhere(kept < whole))


def test_a_cycle_loses_the_link_that_leads_up():
    entries = [
        Entry("b", [], broader=["a"]),
        Entry("a", [], broader=["b", "top"]),
        Entry("top", []),
    ]
    assert broader_matrix(entries).toarray().tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_a_vocabulary_can_be_saved(data, tmp_path):
    vocabulary = read_vocabulary(data / "animals.ttl")
    vocabulary.save(tmp_path / "v.npz")
    assert classes(Vocabulary.load(tmp_path / "v.npz")) == classes(vocabulary)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "", "no class with an id and a name"),
        ("a.txt", "<http://x.org/cats>\n<http://x.org/dogs>\n", "no class with an id and a name"),
        ("a.tsv", "1\tcats\n\tdogs\n", "Line 2 of a.tsv has a name but no id"),
        ("a.tsv", "<x:1>\tcats\n<x:2> dogs\n", "Line 2 of a.tsv has no tab"),
        ("a.tsv", "1\tcafé\n".encode("cp1252"), r"not utf-8 text. Save it as UTF-8\.$"),
        ("a.csv", "uri,label_en\n1,a\n2,b\n3,c, d\n", "Line 4 of a.csv has 3 cells"),
        ("a.csv", 'uri,label_en\n1,"a\n2,b\n', r"line 2 of a.csv .* Mend the cell\.$"),
        ("a.ttl", "<x:a> <x:b> <x:c> .\n<x:a> oops", "a.ttl cannot be read as SKOS"),
        ("a.ttl", "<x:a> <x:b> <x:c> .", "no skos:Concept"),
        ("a.rdf", "<rdf:RDF", "a.rdf cannot be read as SKOS"),
        ("a.xml", "<DescriptorRecordSet><DescriptorRecord>", "not well-formed"),
        ("a.xml", "<DescriptorRecordSet><DescriptorRecord/></DescriptorRecordSet>", "no name"),
        ("a.bin", "A;C01\nB;C02\nC\n", "Line 3 of .* is not a heading and a tree number"),
        ("a.jsonld", "{}", "no skos:Concept"),
        ("a.json", '{"cats": 1}', "cannot be read as it is"),
        ("a.zip", "", "is a folder, an archive or a pipe"),
    ],
)
def test_faults_are_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_vocabulary(write(name, content))


def test_too_many_classes_are_refused(write, monkeypatch):
    monkeypatch.setattr(opening, "MAX_CLASSES", 2)
    assert read_vocabulary(write("a.tsv", "1\ta\n2\tb\n")).ids == ["1", "2"]
    with pytest.raises(LimitError, match="3 classes, and the limit is 2"):
        read_vocabulary(write("a.tsv", "1\ta\n2\tb\n3\tc\n"))


def test_another_file_in_the_vocabularys_place_is_refused(load, write, data):
    path, keys = write("a.csv", "text,label\nx,yeti\ny,elf\n"), {"text": "text", "labels": "label"}
    for vocabulary, message in [
        (write("names.tsv", "x:1\tcats\n"), "none of the 2 labels of a.csv: yeti; elf.*are: x:1"),
        (write("corpus.tsv", "One\t<x:1>\nTwo\t<x:1> <x:2>\n"), "Line 2.*several URIs"),
        (data / "hearts.xml", "hearts.xml cannot be read as it is. A vocabulary is"),
    ]:
        with pytest.raises(InputError, match=message):
            load(path, **keys, vocabulary=vocabulary)


def test_labels_become_ids(load, write):
    names = "uri,label_en,label_fi\nx:1,cats,kissat\nx:2,bank,\nx:3,bank,\nx:4,AIDS,\nx:5,aids,\n"
    cells = ["x:1|<x:1>|KISSAT", "aids", "Aids|bank", "yeti|elf", "yeti", "", "[]"]
    path = write("a.csv", "text,label\n" + "".join(f"words,{cell}\n" for cell in cells))
    keys = {"text": "text", "labels": "label", "label_separator": "|"}
    corpus = load(path, **keys, vocabulary=write("names.csv", names))
    expected = [["x:1"], ["x:5"], ["Aids", "bank"], ["elf", "yeti"], ["yeti"], None, []]
    assert corpus.labels == expected
    notes = " ".join(corpus.notes)
    assert "lacks, kept as they are: 2 (uses: 3). They are: yeti; elf." in notes
    assert "several classes, kept as they are: 2 (uses: 2). They are: Aids; bank." in notes


def test_mesh_labels_match_by_ui_and_in_any_case(data, load, write):
    path = write("a.csv", "text,label\nx,D009205\ny,heart diseases\nz,D009206\n")
    corpus = load(path, text="text", labels="label", vocabulary=data / "descriptors.xml")
    assert corpus.labels == [["Myocarditis"], ["Heart Diseases"], ["D009206"]]


@pytest.mark.parametrize(
    ("keys", "offered"),
    [
        ({"headings": "ALL"}, ["Heart Diseases", "Cardiomyopathies", "Myocarditis", "Female"]),
        ({"headings": ["female", "Yeti"]}, ["Female"]),
        ({"subtree": "C14.280.238"}, ["Cardiomyopathies", "Myocarditis"]),
        ({"subtree": "Heart Diseases", "depth": 1}, ["Heart Diseases", "Cardiomyopathies"]),
    ],
)
def test_only_the_chosen_headings_are_offered(data, keys, offered):
    path = data / "descriptors.xml"
    settings = CorpusSettings(path="a.xml", vocabulary=path, **keys)
    vocabulary = corpus_vocabulary(settings, path, None, "english")
    assert np.array(vocabulary.ids)[vocabulary.offered].tolist() == offered
    assert corpus_vocabulary(settings, None, path, "english") is None


def test_annifs_three_forms_of_one_vocabulary_agree(shared):
    tsv, csv, skos = (
        classes(read_vocabulary(shared / "samples" / "annif" / name, "finnish"))
        for name in ("subjects.tsv", "subjects.csv", "yso-archaeology.ttl")
    )
    assert tsv == csv
    assert len(tsv) == 125
    assert all(skos[uri][0] == tsv[uri][0] for uri in tsv.keys() & skos.keys())
