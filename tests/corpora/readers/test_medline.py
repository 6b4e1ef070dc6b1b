import pytest

from conceptbag.corpora.raw.content_format import format_by_content
from conceptbag.corpora.vocabularies.mesh import read_tree
from conceptbag.errors import InputError
from mesh_distance import tree_distance

DILATED, FAMILIAL = "Cardiomyopathy, Dilated", "Cardiomyopathy, Hypertrophic, Familial"
HEADINGS = [DILATED, FAMILIAL, "Myocarditis"]


def labels_by_id(corpus):
    return dict(zip(corpus.ids, corpus.labels, strict=True))


@pytest.mark.parametrize("name", ["hearts.xml", "hearts.nbib"])
def test_major_headings_are_the_labels(load, data, name):
    corpus = load(data / name, headings=HEADINGS)
    assert labels_by_id(corpus) == {"1": [DILATED], "2": [FAMILIAL]}
    assert corpus.titles[0] == "A wide left ventricle."
    assert corpus.texts[0] == "We measured Ca2+ in µmol. It rose, p < 0.05."
    assert corpus.notes == [
        "Records dropped for having no abstract: 1.",
        "Records dropped for having none of the headings as a major topic: 2.",
        "Headings that no record has: Myocarditis.",
    ]


@pytest.mark.parametrize("name", ["hearts.xml", "hearts.nbib"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"major_only": False}, {"1": [DILATED, "Myocarditis"], "2": [FAMILIAL]}),
        ({"languages": "ENG", "require_abstract": False}, {"1": [DILATED], "3": ["Myocarditis"]}),
        ({"others": "negative"}, {"1": [DILATED], "2": [FAMILIAL], "4": [], "5": None}),
        ({"others": "unlabelled"}, {"1": [DILATED], "2": [FAMILIAL], "4": None, "5": None}),
        ({"headings": ["neoplasms"]}, {"4": ["neoplasms"]}),
        ({"headings": []}, dict.fromkeys("1245")),
    ],
)
def test_choices_of_records_and_labels(load, data, name, keys, expected):
    assert labels_by_id(load(data / name, **{"headings": HEADINGS} | keys)) == expected


@pytest.mark.parametrize(
    ("subtree", "depth", "expected"),
    [
        ("C14.280.238", None, [[DILATED], [FAMILIAL]]),
        ("cardiomyopathies", 1, [[DILATED], ["Cardiomyopathy, Hypertrophic"]]),
        ("C14.280", 1, [["Cardiomegaly", "Cardiomyopathies"], ["Cardiomyopathies"]]),
        (["C14", "C04"], 0, [["Cardiovascular Diseases"]] * 2 + [["Neoplasms"]]),
    ],
)
def test_subtrees_roll_up(load, data, subtree, depth, expected):
    corpus = load(data / "hearts.xml", mesh_tree=data / "mtrees.bin", subtree=subtree, depth=depth)
    assert corpus.labels == expected


def test_tree_distance_takes_the_nearest_places(data):
    tree = read_tree(data / "mtrees.bin")
    others = [DILATED, "cardiomegaly", "Myocarditis", FAMILIAL, "Neoplasms", "Heart", "Unknown"]
    assert [tree_distance(tree, DILATED, other) for other in others] == [0, 1, 2, 3, 5, None, None]


def test_overlapping_exports_in_a_folder_give_each_record_once(load, data, write, tmp_path):
    text = (data / "hearts.nbib").read_text(encoding="utf-8")
    write("a.txt", "\ufeff" + text.replace("\n\n", "\n").replace("\n", "\r\n\r\n"))
    write("b.xml.gz", (data / "hearts.xml").read_bytes())
    write("notes.txt", "Searched in May")
    corpus = load(tmp_path, format="medline")
    assert corpus.sha256 == load(data / "hearts.xml").sha256
    assert corpus.titles[-1] == "A book of hearts"
    assert "Records dropped for repeating an earlier record's id: 4." in corpus.notes
    assert "Files with no PubMed record skipped: 1." in corpus.notes


def test_an_external_entity_is_not_resolved(load, data, write):
    private = write("private.txt", "PRIVATE")
    declaration = f'?><!DOCTYPE PubmedArticleSet [<!ENTITY e SYSTEM "{private.as_uri()}">]>'
    xml = (data / "hearts.xml").read_text(encoding="utf-8").replace("?>", declaration)
    corpus = load(write("a.xml", xml.replace("benign", "&e;")))
    assert corpus.texts[2] == "It was &e;."


def test_faults_are_named(load, data, write):
    with pytest.raises(InputError, match="a.xml is not well-formed XML.*line"):
        load(write("a.xml", (data / "hearts.xml").read_bytes()[:-200]))
    with pytest.raises(InputError, match="holds no PubMed records"):
        load(write("a.xml", "<html/>"))
    with pytest.raises(InputError, match="damaged record"):
        load(write("a.nbib", "PMID- 1\nTI  – Retyped"))
    with pytest.raises(InputError, match='no heading or tree number "C99"'):
        load(data / "hearts.xml", mesh_tree=data / "mtrees.bin", subtree="C99")
    with pytest.raises(InputError, match="Line 1 of .* not a heading and a tree number"):
        read_tree(data / "tickets.csv")
    with pytest.raises(InputError, match="gives no documents.*no record has: Asthma"):
        load(data / "hearts.xml", headings="Asthma")


def test_ohsumed_tagged_records(load, data):
    corpus = load(data / "ohsumed.87", headings=["Myocarditis", "Neoplasms"])
    assert labels_by_id(corpus) == {"87000001": ["Myocarditis"], "87000002": ["Neoplasms"]}
    assert corpus.full_texts()[0] == "Fever and a weak pulse.\nRest helped most patients."


def test_ohsumed_as_trec_packs_it(load, data, write, tmp_path):
    records = (data / "ohsumed.87").read_text()
    write("trec9-train/ohsumed.87", records)
    write("trec9-test/ohsumed.88-91", records.replace("8700", "8800").replace("lump", "bulé"))
    write("trec9-test/qrels.ohsu.88-91", "OHSU1 1 2")
    corpus = load(tmp_path, format="ohsumed", headings="Neoplasms")
    assert (corpus.titles, corpus.splits) == (["A bulé.", "A lump."], ["test", "train"])


def update_file(*records, deleted=()):
    """Each record is a PMID, a version, an abstract and perhaps the year of its revision."""
    articles = "".join(
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID>'
        + "".join(f"<DateRevised><Year>{y}</Year><Month>1</Month></DateRevised>" for y in year)
        + f"<Article><Abstract><AbstractText>{text}</AbstractText></Abstract></Article>"
        "</MedlineCitation></PubmedArticle>"
        for pmid, version, text, *year in records
    )
    gone = "".join(f'<PMID Version="{version}">{pmid}</PMID>' for pmid, version in deleted)
    return f"<PubmedArticleSet>{articles}<DeleteCitation>{gone}</DeleteCitation></PubmedArticleSet>"


def test_update_files_revise_and_delete_in_the_order_of_their_names(load, write, tmp_path):
    baseline = [*((pmid, 1, "old") for pmid in range(1, 8)), (5, 2, "second"), (6, 2, "second")]
    write("z/pubmed25n0001.xml.gz", update_file(*baseline))
    revised = [(2, 1, "new"), (5, 1, "mended first"), (7, 1, "")]
    write("a/pubmed25n1300.xml.gz", update_file(*revised, deleted=[(3, 1), (4, 1)]))
    write("a/pubmed25n1301.xml.gz", update_file((4, 1, "back")))
    write("a/pubmed25n1302.xml.gz", update_file(deleted=[(6, 2), (99, 1)]))
    write("a/pubmed25n1302_stats.html", "<html><br></html>")
    corpus = load(tmp_path, format=format_by_content(tmp_path))
    texts = dict(zip(corpus.ids, corpus.texts, strict=True))
    assert texts == {"1": "old", "2": "new", "4": "back", "5": "second", "6": "old"}
    assert "Records dropped because an update file deletes them: 2." in corpus.notes
    assert "Records replaced by a newer one with the same PMID: 5." in corpus.notes


def test_of_two_exports_the_later_revision_wins(load, write, tmp_path):
    write("a.xml", update_file((1, 1, "new", 2024)))
    write("b.nbib", "PMID- 1\nLR  - 20200101\nAB  - old\n")
    assert load(tmp_path, format="medline").texts == ["new"]


def test_records_may_begin_with_pmc(load, write):
    text = "PMC - PMC7\nPMID- 1\nAB  - one\n\nPMC - PMC8\nAB  - two\n\n"
    path = write("a.txt", text + "PMID- 3\nPMC - PMC9\nAB  - three")
    corpus = load(path, format=format_by_content(path))
    assert (corpus.ids, corpus.texts) == (["1", "PMC8", "3"], ["one", "two", "three"])


def test_the_first_author_may_be_a_collective_or_have_no_initials(load, write):
    second = "<Author><LastName>Second</LastName><Initials>AB</Initials></Author>"
    records = [
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><AuthorList><Author>{first}"
        f"</Author>{second}</AuthorList></Article></MedlineCitation></PubmedArticle>"
        for pmid, first in enumerate(
            ["<CollectiveName>X <i>Group</i></CollectiveName>", "<LastName>Onlyname</LastName>"], 1
        )
    ]
    xml = write("a.xml", f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>")
    text = write("a.nbib", "PMID- 1\nCN  - X Group\nAU  - Second AB\n\nPMID- 2\nAU  - Onlyname\n")
    for path in (xml, text):
        assert load(path, group="author", require_abstract=False).groups == ["x group", "onlyname"]
