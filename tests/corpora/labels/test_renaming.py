import pytest

from conceptbag.corpora.vocabularies.reading import corpus_vocabulary
from conceptbag.errors import ConfigError
from conceptbag.settings.corpus import CorpusSettings

KEYS = {"text": "text", "labels": "tags", "label_separator": ";"}


@pytest.fixture
def tickets(load, write):
    path = write("a.csv", "text,tags\nv,lost\nw,lost;stolen\nx,misc\ny,fee;misc\nz,1.0\n")
    return lambda **keys: load(path, **KEYS | keys)


def test_two_names_to_one_merges_them_and_excluded_labels_go(tickets):
    corpus = tickets(rename={"lost": "gone", "stolen": "gone", 1: "one"}, exclude="misc")
    assert corpus.labels == [["gone"], ["gone"], None, ["fee"], ["one"]]
    assert corpus.notes[:2] == ["Labels renamed: 4.", "Labels excluded: 2."]


def test_each_label_is_renamed_once_and_before_the_selection(tickets):
    assert tickets(rename={"lost": "misc", "misc": "lost"}).labels[:3:2] == [["misc"], ["lost"]]
    assert "remain: misc." in tickets(rename={"lost": "misc", "misc": "fee"}).notes[1]
    assert tickets(rename={"lost": "stolen"}, single_label=True).texts == list("vwxz")
    for name in ("lost", "gone"):
        assert tickets(rename={"lost": "gone"}, exclude=name).labels[:2] == [None, ["stolen"]]


@pytest.mark.parametrize("keys", [{"rename": {"Lots": "x"}}, {"exclude": ["fee", "Lots"]}])
def test_a_name_of_no_class_is_refused_with_the_nearest(tickets, keys):
    with pytest.raises(ConfigError, match=f'mine.{min(keys)} has "Lots".*nearest are: lost;'):
        tickets(**keys)


def test_corrections_may_use_the_old_name_or_the_new(tickets, write):
    sheet = write("fixed.csv", "text,labels\nx,lost\ny,gone\nz,misc\n")
    corpus = tickets(rename={"lost": "gone"}, exclude="misc", corrections=sheet)
    assert corpus.labels[2:] == [["gone"], ["gone"], None]
    assert not any("Warning" in note for note in corpus.notes)


def test_with_a_vocabulary_such_classes_are_never_given(tickets, write):
    names = ["lost", "stolen", "misc", "fee", "unused", "other"]
    path = write("v.tsv", "".join(f"x:{name[0]}\t{name}\n" for name in names))
    keys = {"rename": {"x:l": "Stolen", 1: "fee"}, "exclude": ["misc", "unused"]}
    assert tickets(vocabulary=path, **keys).labels == [["x:s"], ["x:s"], None, ["x:f"], ["x:f"]]
    own = corpus_vocabulary(CorpusSettings(**keys), path, None, "english")
    offered = {name for name, is_in in zip(own.names, own.offered, strict=True) if is_in}
    assert offered == {"stolen", "fee", "other"}


@pytest.mark.parametrize(
    "mark", ["dct:isReplacedBy :b", "a mads:DeprecatedAuthority; mads:useInstead :b"]
)
def test_a_replacement_is_renamed_too_and_a_deprecated_class_can_be_excluded(load, write, mark):
    vocabulary = write(
        "v.ttl",
        f"""@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <x:> .
        @prefix dct: <http://purl.org/dc/terms/> . @prefix mads: <http://www.loc.gov/mads/rdf/v1#> .
        :a a s:Concept; s:prefLabel "A"; s:notation "004"^^<http://www.w3.org/2001/XMLSchema#int> .
        :b a s:Concept; s:prefLabel "B" . :old a s:Concept; s:prefLabel "Old"; {mark} .""",
    )
    path = write("a.csv", "text,label\nx,004\ny,Old\n")
    keys = {"text": "text", "labels": "label", "vocabulary": vocabulary}
    assert load(path, **keys).labels == [["x:a"], ["x:b"]]
    assert load(path, rename={"B": "A"}, **keys).labels == [["x:a"], ["x:a"]]
    assert load(path, exclude="Old", **keys).labels == [["x:a"], None]


def test_a_class_that_yaml_takes_for_a_truth_value_must_be_quoted(load):
    with pytest.raises(ValueError, match="Put it in quotes"):
        load("a.csv", rename={False: "other"})
