import pytest
from sklearn.feature_extraction.text import CountVectorizer

from conceptbag.settings.representation import Terms
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.term_index import TermIndex
from conceptbag.text.terms import Sequences, count_terms

TEXTS = [
    "heart muscle heart muscle disease",
    "",
    "muscle",
    "disease of the heart muscle",
    "心筋症の研究",
]


def sequences(texts):
    return Sequences.of(text.split() for text in texts)


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        (Terms(), {}),
        (Terms(word_ngrams=2), {"ngram_range": (1, 2)}),
        (Terms(word_ngrams=3), {"ngram_range": (1, 3)}),
        (Terms(char_ngrams="2-4"), {"analyzer": "char_wb", "ngram_range": (2, 4)}),
    ],
)
def test_counts_equal_scikit_learns(terms, options):
    oracle = CountVectorizer(**options).fit(TEXTS)
    vocabulary = oracle.get_feature_names_out().tolist()
    names, counts = count_terms(sequences(TEXTS), terms)
    assert sorted(names) == vocabulary
    order = [names.index(term) for term in vocabulary]
    assert (counts[:, order].toarray() == oracle.transform(TEXTS).toarray()).all()
    for new in (
        ["muscle disease of unseen heart muscle", ""],
        [""],
        ["heart"],
        ["heart", "muscle", ""],
    ):
        known = TermIndex(vocabulary, terms).counts(sequences(new))
        assert (known.toarray() == oracle.transform(new).toarray()).all()


def test_a_reader_that_has_met_many_words_gives_only_those_of_its_texts():
    read = ChunkReader(lambda chunk: [chunk])
    read([" ".join(f"w{n}" for n in range(200))])
    found = read(["new w150 w7", "", "newer w150"])
    assert found.words == ["w7", "w150", "new", "newer"]
    assert (found.ids.tolist(), found.offsets.tolist()) == ([2, 1, 0, 3, 1], [0, 3, 3, 5])
    assert read([""]).words == []
