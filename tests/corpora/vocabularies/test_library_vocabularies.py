"""The shapes in which libraries publish vocabularies, and their deprecated concepts."""

import json

import pytest

from conceptbag.corpora.vocabularies.reading import read_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError

SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = f"""@prefix skos: <{SKOS}> . @prefix : <x:> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix gnd: <https://d-nb.info/standards/elementset/gnd#> .
@prefix eu: <http://publications.europa.eu/ontology/euvoc#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> .
"""
SHAPES = {
    "SKOS-XL": """:a a skos:Concept; xl:prefLabel :label . :label xl:literalForm "crops"@en .
        :b a skos:Concept; skos:broader :a; skos:prefLabel "maize"@en;
           xl:prefLabel [xl:literalForm "maize"@en]; xl:hiddenLabel [xl:literalForm "corn"@en] .""",
    "subclasses": """:Topic rdfs:subClassOf skos:Concept, :Crop . :Crop rdfs:subClassOf :Topic .
        :a a :Topic; rdfs:label "crops" . :Topic rdfs:label "topic" .
        :b a :Crop; rdfs:label "maize"; skos:altLabel "corn"; iso:broaderGeneric :a .""",
    "a subclass declared elsewhere": """:a a :Topic; skos:prefLabel "crops"; skos:narrower :b, :c .
        :b a :Topic; skos:prefLabel "maize"; skos:altLabel "corn" . :licence skos:prefLabel "CC0" .
        :group a skos:Collection; skos:prefLabel "by use"; skos:broader :a .""",
    "GND": """:a a gnd:SubjectHeadingSensoStricto; gnd:preferredNameForTheSubjectHeading "crops" .
        :b a gnd:NomenclatureInBiologyOrChemistry; gnd:preferredNameForTheSubjectHeading "maize";
           gnd:variantNameForTheSubjectHeading "corn"; gnd:broaderTermGeneral :a .""",
}
HISTORY = """:a a skos:Concept; skos:prefLabel "cars"@eng, "autot"@fi; skos:notation "629.2", "A" .
:b a skos:Concept; skos:prefLabel "boats"@en; skos:notation 7; dct:replaces :untold .
:kept a skos:Concept; skos:prefLabel "a"@en; owl:deprecated false; dct:isReplacedBy :a .
:old a skos:Concept; skos:prefLabel "motors"@en; owl:deprecated true; dct:isReplacedBy :a .
:older owl:deprecated "true"; rdfs:label "boats"@en; skos:notation "629.1"; dct:isReplacedBy :old .
:split a skos:Concept; dct:isReplacedBy :older, :b .
:ping owl:deprecated true; dct:isReplacedBy :pong . :pong owl:deprecated 1; dct:isReplacedBy :ping .
:loop owl:deprecated true; dct:isReplacedBy :ping, :loop, :b .
:abroad a skos:Concept; owl:deprecated true; dct:isReplacedBy :elsewhere .
:gone a skos:Concept; skos:prefLabel "carts"@en; eu:status <http://example.org/status/DEPRECATED> .
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_two_classes(write, shape):
    vocabulary = read_vocabulary(write("a.ttl", PREFIXES + SHAPES[shape]))
    assert (vocabulary.ids, vocabulary.names) == (["x:a", "x:b"], ["crops", "maize"])
    assert vocabulary.synonyms == [[], ["corn"]]
    assert vocabulary.broader.toarray().tolist() == [[0, 0], [1, 0]]


def test_json_ld_with_a_context_of_its_own(write):
    context = {"@vocab": SKOS, "uri": "@id", "prefLabel": {"@container": "@language"}}
    concept = {"uri": "x:a", "@type": "Concept", "prefLabel": {"en": "cars", "fi": "autot"}}
    content = json.dumps({"@context": context, "@id": "x:graph", "@graph": [concept]})
    assert read_vocabulary(write("a.json", content)).translations == {
        "en": ["cars"],
        "fi": ["autot"],
    }


@pytest.mark.parametrize(
    "context",
    [
        '"{}"',
        '[{{}}, ["{}"]]',
        '{{"@import": "{}"}}',
        '{{"a": {{"@id": "x:a", "@context": "{}"}}}}',
    ],
)
def test_json_ld_opens_no_other_context(write, context):
    other = write("other.jsonld", json.dumps({"@context": {"@vocab": SKOS}})).as_uri()
    concept = '"@id": "x:a", "@type": "Concept", "prefLabel": "cars"'
    with pytest.raises(InputError, match="nothing is fetched. Put that context's content"):
        read_vocabulary(write("a.jsonld", f'[{{"@context": {context.format(other)}, {concept}}}]'))


@pytest.mark.parametrize(
    ("content", "names", "language"),
    [
        ("uri,notation,label_sme\nx:a,1,biillat\nx:b,,fatnasat\n", ["biillat", "fatnasat"], "sme"),
        (
            "uri,label_en,label_ger,notation\nx:a,cars,Autos,1\nx:b,,Boote,\n",
            ["Autos", "Boote"],
            "ger",
        ),
        ("uri,notation,namahus\nx:a,1,biillat\nx:b,,fatnasat\n", ["biillat", "fatnasat"], ""),
        ("List\t2026\t\n<x:a>\tcars\t1\n<x:b>\tboats\n", ["cars", "boats"], ""),
        ("<x:a>\tcars\t1\n<x:b>\tboats\nTotal\n", ["cars", "boats"], ""),
        ("<x:a>\tcars\t1\n<x:b>\tboats\n<x:c>\t\t2\n", ["cars", "boats"], ""),
    ],
)
def test_a_tables_notation_is_no_name(write, content, names, language):
    vocabulary = read_vocabulary(write("a.txt", content), "german")
    assert (vocabulary.names, vocabulary.language) == (names, language)
    assert vocabulary.notations == [["1"], []]
    assert {each["id"] for each in vocabulary.deprecated} <= {"x:c"}


def test_a_label_comes_to_the_classes_in_use(load, write):
    expected = {
        "629.2": "a",
        "7.0": "b",
        "A": "a",  # its own notation, before another's name in another letter case
        "x:kept": "kept",
        "x:old": "a",
        "Motors": "a",
        "boats": "b",  # a deprecated concept has this name too
        "629.1": "a",
        "x:old|x:a": "a",
        "x:untold": "b",
        "x:split": "a b",
        "x:loop": "b",
        "x:gone|x:b": "b",
        "x:ping": None,
        "x:abroad": None,
        "carts": None,
    }
    path = write("a.csv", "text,label\n" + "".join(f"words,{cell}\n" for cell in expected))
    vocabulary = write("a.ttl", PREFIXES + HISTORY)
    corpus = load(path, text="text", labels="label", label_separator="|", vocabulary=vocabulary)
    assert corpus.labels == [own and [f"x:{c}" for c in own.split()] for own in expected.values()]
    assert "Deprecated labels with no replacement, dropped: 4." in corpus.notes
    assert read_vocabulary(vocabulary).ids == ["x:a", "x:b", "x:kept"]


def test_a_studys_vocabulary_file_keeps_what_its_models_need(write, tmp_path):
    read_vocabulary(write("a.ttl", PREFIXES + HISTORY)).save(tmp_path / "v.npz")
    vocabulary = Vocabulary.load(tmp_path / "v.npz")
    assert vocabulary.translations["fi"] == ["autot", "", ""]
    assert vocabulary.notations == [["629.2", "A"], ["7"], []]
    replacements = {each["id"]: each["replaced_by"] for each in vocabulary.deprecated}
    assert (replacements["x:split"], replacements["x:ping"]) == (["x:a", "x:b"], [])


def test_a_row_with_no_name_is_deprecated_as_in_annif(load, write):
    path, names = write("a.csv", "text,label\none,1\ntwo,2\n"), write("a.tsv", "1\tcars\n2\n")
    assert load(path, text="text", labels="label", vocabulary=names).labels == [["1"], None]
