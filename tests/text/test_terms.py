import random
import string
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from conceptbag.arrays.hash_table import HashTable
from conceptbag.settings.terms import Terms
from conceptbag.text import chunks
from conceptbag.text.chunks import ChunkReader, token_reader
from conceptbag.text.hashing import term_hashes
from conceptbag.text.term_index import TermIndex, hashes_in
from conceptbag.text.terms import Sequences, count_terms
from conceptbag.text.tokenizer import Tokenizer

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
    assert hashes_in(sequences(TEXTS), terms).tolist() == sorted(term_hashes(vocabulary, terms))
    for new in (
        ["muscle disease of unseen heart muscle", ""],
        [""],
        ["heart"],
        ["heart", "muscle", ""],
    ):
        known = TermIndex(term_hashes(vocabulary, terms), terms).counts(sequences(new))
        assert (known.toarray() == oracle.transform(new).toarray()).all()


def test_hashes_are_those_of_the_documented_formula():
    """Saved models hold them."""

    def mix(seed):
        z = (seed + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    def literal(term):
        before, _, word = term.rpartition(" ")
        own = sum(mix(place * 2**32 + ord(c)) for place, c in enumerate(word)) % 2**64 & ~1
        return (mix(literal(before)) + own) % 2**64 | 1 if before else own

    assert mix(0) == 0xE220A8397B1DCDAF  # SplitMix64's first output
    names = ["a", "ab", "ba", "a b", "b a", "a b ab", "心筋", "😀", "\ud800"]
    assert term_hashes(names, Terms(word_ngrams=3)).tolist() == list(map(literal, names))


def test_a_hash_table_finds_what_a_dict_finds_even_among_crowded_hashes():
    drawn = np.random.default_rng(0).integers(2**64, size=2000, dtype=np.uint64)
    asked = np.concatenate([drawn, drawn >> 40, np.array([0, 2**64 - 1], np.uint64)])
    for hashes in (asked[::2], asked[1::2], asked[:0]):
        column_of = {own: column for column, own in enumerate(hashes.tolist())}
        found = HashTable(hashes).places(asked)
        assert found.tolist() == [column_of.get(own, -1) for own in asked.tolist()]


def test_a_reader_that_has_met_many_words_gives_only_those_of_its_texts():
    read = ChunkReader(lambda chunk: [chunk])
    read([" ".join(f"w{n}" for n in range(200))])
    found = read(["new w150 w7", "", "newer w150"])
    assert found.words == ["new", "w150", "w7", "newer"]
    assert (found.ids.tolist(), found.offsets.tolist()) == ([0, 1, 2, 3, 1], [0, 3, 3, 5])
    assert read([""]).words == read([]).words == []


def spelt(documents):
    words = [documents.words[number] for number in documents.ids]
    return [words[start:end] for start, end in pairwise(documents.offsets)]


@pytest.mark.parametrize("lowercase", [True, False])
def test_a_reader_gives_the_tokens_of_each_run_between_blanks(lowercase):
    signs = [*string.printable, *"\0\x1c\x85\xa0\u2003\u200b\xad\u0338\u0345’İßΣé心…\ud800", "the"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(signs, k=draw.randrange(30))) for _ in range(3000)]
    tokenizer = Tokenizer("english", ["the", "l"], lowercase=lowercase, mask=False)
    literal = [[own for run in text.split() for own in tokenizer.tokens(run)] for text in texts]
    assert spelt(token_reader(tokenizer)(texts)) == literal


def test_a_reader_numbers_words_once_across_blocks_and_a_full_table(monkeypatch):
    monkeypatch.setattr(chunks, "_MOST_SLOTS", 8)
    monkeypatch.setattr(chunks, "_BYTES_AT_ONCE", 300)
    draw = random.Random(0)
    texts = [" ".join(str(draw.randrange(50)) for _ in range(size)) for size in range(40)]
    found = ChunkReader(lambda chunk: [chunk] * (int(chunk) % 3), mask=False)(texts)
    assert len(set(found.words)) == len(found.words)
    assert spelt(found) == [
        [word for word in text.split() for _ in range(int(word) % 3)] for text in texts
    ]


def test_a_reader_gives_the_same_whatever_it_has_read_and_in_any_thread(monkeypatch):
    monkeypatch.setattr(chunks, "_LEAST_SLOTS", 64)
    draw, read = random.Random(0), token_reader(Tokenizer())
    words = ["".join(draw.choices("aAbé", k=draw.randrange(1, 5))) for _ in range(150)]
    texts = [" ".join(draw.choices(words, k=draw.randrange(40))) for _ in range(600)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: read([text]), texts))
    for text, own in zip(texts, found, strict=True):
        literal = text.lower().split()
        assert [token.word for token in own.words] == list(dict.fromkeys(literal))
        assert [token.word for token in spelt(own)[0]] == literal


@pytest.mark.parametrize(("letters", "texts"), [(3, 40), (300, 4)], ids=["many", "long"])
def test_a_reader_forgets_chunks_once_it_has_met_many_or_long_ones(monkeypatch, letters, texts):
    monkeypatch.setattr(chunks, "_LEAST_SLOTS", 64)
    monkeypatch.setattr(chunks, "_MOST_SLOTS", 64)
    asked = []
    read = ChunkReader(lambda chunk: asked.append(chunk) or [chunk], mask=False)
    for text in ["old", "old", *(f"{n}".rjust(letters, "x") for n in range(texts)), "old"]:
        read([text])
    assert asked.count("old") == 2
