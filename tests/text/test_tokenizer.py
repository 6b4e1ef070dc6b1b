import hashlib
import random
import sys
import unicodedata
from typing import get_args

import pytest

from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import InputError
from conceptbag.settings.study import Language, Preprocessing
from conceptbag.text.language import stemming
from conceptbag.text.tokenize_corpus import tokenize_corpus, tokenizer_for
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens
from projects import run


def test_the_english_stop_list_is_smarts():
    """The checksum is that of the list in python-rake 1.5, sorted."""
    words = Tokenizer.for_language("english").stop_words
    assert len(words) == 570
    assert hashlib.sha256(" ".join(words).encode()).hexdigest()[:16] == "e93410a18774defe"


def test_english_drops_smart_words_and_stems_as_porter_first_did():
    # NLTK's own extensions would give "die" and "sky".
    text = "The dying skies don't RELATE to 12 ponies' x-rays"
    assert Tokenizer.for_language("english")(text) == ["dy", "ski", "relat", "poni", "rai"]
    assert len(stemming.stop_words("english")) == 570


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Räksmörgås på ön", ["räksmörgås", "på", "ön"]),
        (unicodedata.normalize("NFD", "Räksmörgås"), ["räksmörgås"]),
        ("ΚΑΡΔΙΆ, καρδιά", ["καρδιά", "καρδιά"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("Silben\xadtrennung ﬁn", ["silbentrennung", "fin"]),
        ("a\u200bb l’eau", ["a", "b", "l", "eau"]),
    ],
)
def test_words_stay_whole(text, tokens):
    assert Tokenizer.for_language("none")(text) == tokens


@pytest.mark.parametrize("language", [name for name in get_args(Language) if name != "none"])
def test_each_language_removes_its_own_stop_words(language):
    words = [word for word in stemming.stop_words(language) if word.isalpha()][:20]
    assert len(words) == 20
    assert len(Tokenizer.for_language(language)(" ".join([*words, "zqzq"]))) == 1


def test_every_snowball_language_is_offered():
    from nltk.stem import SnowballStemmer

    assert set(SnowballStemmer.languages) - {"porter"} == set(get_args(Language)) - {"none"}


def test_german_and_an_own_stop_list():
    assert Tokenizer.for_language("german")("Die Häuser und das Haus") == ["haus", "haus"]
    tokenizer = tokenizer_for(Preprocessing("english", stemming=False), ["Cats"])
    assert tokenizer("the cats chase dogs") == ["the", "chase", "dogs"]


def corpus_of(texts, labels):
    n = len(texts)
    return Corpus([str(i) for i in range(n)], [""] * n, texts, labels, [None] * n, [], "")


def test_table_6_1_counts_as_worked_on_paper(tmp_path):
    texts = [
        "the cats chase cat",
        "a cat chased dogs",
        "THE CATS  chase cat",
        "the dog",
        "cat bird",
        "a cat chased dogs",
    ]
    corpus = corpus_of(texts, [["a"], ["b"], ["a"], ["c"], None, None])
    settings = Preprocessing("english", min_words=2, min_documents=2)
    tokenize_corpus(corpus, settings)[0].save(tmp_path / "t.parquet")
    tokens = Tokens.load(tmp_path / "t.parquet")
    assert tokens.counts == {
        "documents": 3,
        "too_short": 1,
        "duplicates": 1,
        "unlabelled": 1,
        "unlabelled_dropped": 1,
        "occurrences": 12,
        "occurrences_kept": 8,
        "terms_after_stop_list": 5,
        "terms_after_stemming": 3,
        "terms_after_threshold": 2,
    }
    assert tokens.ids == ["0", "1", "2", "4"]
    assert tokens.groups.tolist() == [0, 1, 0, 3]
    assert tokens.class_sizes == {"a": 2, "b": 1, "c": 0}


def test_no_document_left():
    with pytest.raises(InputError, match="No document is left.*min_words"):
        tokenize_corpus(corpus_of(["one"], [["a"]]), Preprocessing(min_words=5))


def test_the_stemmers_load_without_the_rest_of_nltk_and_leave_it_usable(tmp_path):
    code = """
import sys
from conceptbag.text.language.stemming import stemmer
print(stemmer("english")("running"), stemmer("german")("katzen"), "scipy" in sys.modules)
import nltk
print(nltk.stem.SnowballStemmer("german").stem("katzen"))
"""
    assert run([sys.executable, "-c", code], tmp_path).stdout == "run katz False\nkatz\n"


def test_english_stems_are_those_of_porters_paper_as_nltk_has_it():
    """Saved models hold their hashes."""
    porter = stemming._nltk_stemmers("porter").PorterStemmer
    oracle, stem = porter(porter.ORIGINAL_ALGORITHM), stemming.stemmer("english")
    endings = "s,ed,ing,eed,ies,sses,y,ational,abli,logi,ion,ement,e,ll,at,iz,ous,ic,kk,yy,x"
    draw = random.Random(0)
    for _ in range(5000):
        start = draw.choices("abceilstyYwvkoAé", k=draw.randrange(5))
        word = "".join(start + draw.choices(endings.split(","), k=draw.randrange(1, 4)))
        assert stem(word) == oracle.stem(word, to_lowercase=False)
    assert [stem("trekking"), stem("hopping"), stem("falling")] == ["trek", "hop", "fall"]
