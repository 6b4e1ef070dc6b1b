import unicodedata
from pathlib import Path

import pytest

from conceptbag.models.saving.saved_form import load_model
from conceptbag.text.language import stemming
from conceptbag.text.language.pieces import pieces
from conceptbag.text.language.recognition import MIXED, language_setting, recognise
from conceptbag.text.language.writing import Writing
from conceptbag.text.tokenizer import Tokenizer
from sentences import sentences

ARABIC = ["كتابها", "كتبوا", "المدرسة", "يكتبون", "كتبتم", "بيوتهم", "ذهبوا", "سيارات"]


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("russian", "Россия и война в это время", "россия война время"),
        ("spanish", "el trabajo y la salud de un estado", "trabajo salud estado"),
        ("german", "Das Recht auf die Zeit und ein Jahr", "recht zeit jahr"),
        ("french", "l'état de la personne en été", "état personne été"),
    ],
)
def test_stop_lists_keep_the_words_of_a_topic(language, text, kept):
    assert Tokenizer("none", stemming.stop_words(language))(text) == kept.split()


def test_an_arabic_stem_does_not_depend_on_the_words_before_it():
    from nltk.stem import SnowballStemmer

    alone = [SnowballStemmer("arabic").stem(word) for word in ARABIC]
    in_a_row = list(map(SnowballStemmer("arabic").stem, ARABIC))
    assert alone != in_a_row
    assert Tokenizer("arabic")(" ".join(ARABIC)) == alone
    assert Tokenizer("arabic", old_stems=True)(" ".join(ARABIC[::-1])) == in_a_row[::-1]


def test_romanian_is_stemmed_however_its_letters_are_typed():
    commas, cedillas = "Și lucrați citești informații", "Şi lucraţi citeşti informaţii"
    for text in (commas, cedillas, unicodedata.normalize("NFD", cedillas)):
        assert Tokenizer.for_language("romanian")(text) == ["lucr", "citeșt", "inform"]
    old = Tokenizer("romanian", old_stems=True)
    assert old("lucrați lucraţi") == ["lucraț", "lucr"]


@pytest.mark.parametrize("kind", ["auto", "candidate"])
def test_a_model_of_an_earlier_format_keeps_its_stems(kind):
    record = load_model(Path(__file__).parents[2] / "auto/version-3" / kind)[0].scorer.record()
    assert record.get("text_map", record)["tokenizer"]["old_stems"]


@pytest.mark.parametrize(
    ("language", "code", "setting", "lengths", "needs_characters"),
    [
        ("english", "en", "english", "2-5", False),
        ("russian", "ru", "russian", "2-5", False),
        ("romanian", "ro", "romanian", "2-5", False),
        ("chinese", "zh", "none", "1-3", True),
        ("japanese", "ja", "none", "1-3", True),
        ("korean", "ko", "none", "1-3", True),
        ("thai", "th", "none", "1-5", True),
    ],
)
def test_what_is_read_off_the_texts(language, code, setting, lengths, needs_characters):
    texts = sentences(language)[0]
    assert (recognise(texts), language_setting(code)) == (code, setting)
    writing = Writing.of_texts(texts)
    assert (writing.lengths.wide, writing.needs_characters) == (lengths, needs_characters)


def test_mixed_and_unclear_texts():
    english, russian, korean = (sentences(each)[0] for each in ("english", "russian", "korean"))
    assert recognise(russian[:15] + english) == "en"
    assert recognise(english + russian + korean) == MIXED
    assert recognise(["ok", "", "danke"]) is None
    assert recognise([f"{n} {n * n}-{n + 7}" for n in range(100)]) is None
    assert (language_setting(MIXED), language_setting(None)) == ("none", "none")


def test_the_lengths_follow_the_letters_and_not_the_script():
    """Ethiopic is on no list. Drawn evenly, 2 ** n letters have n bits each."""

    def writing(letters):
        return Writing.of_texts([chr(0x1200 + n) * 3 + " 1234" for n in range(letters)])

    assert writing(16) == pytest.approx((4, 3))
    assert [writing(n).lengths.usual for n in (16, 40, 70)] == ["4-5", "3-5", "1-3"]


def test_english_stays_as_it_is_beside_a_few_odd_texts():
    odd = ["acgt" * 2000, *sentences("chinese")[0][:3], "", "12 😀"]
    writing = Writing.of_texts(sentences("english")[0] + odd)
    assert (writing.lengths, writing.is_spaced) == (("4-5", "2-5", "3-4", "4-4"), True)


def test_pieces():
    assert pieces("word", 2, 3) == ["word"]
    assert pieces("新iphone手机壳", 2, 3) == ["新", "iphone", "手机", "机壳"]
    assert pieces("ข้าวผัด", 2, 3) == ["ข้าว", "าวผั", "วผัด"]
