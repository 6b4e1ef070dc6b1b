"""The commands and the automatic model, with no flag, on texts that are not English."""

import csv

import numpy as np
import pytest
import typer
import yaml
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import label_matrix
from conceptbag.arrays.matrices import dense
from conceptbag.auto.parts import text_parts
from conceptbag.auto.pool.selection import are_alike
from conceptbag.auto.ranking.spaces import fit_spaces
from conceptbag.cli.init import init
from conceptbag.cli.train import train
from conceptbag.errors import ConfigError
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.settings.config import parse_config
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer
from sentences import sentences, topic_words

SEEN, NEW = slice(4), slice(4, None)
CLASSES = ["food", "sport"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, columns, *flags):
        with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
            header = ("text", "label", "part")[: len(columns)]
            csv.writer(file).writerows([header, *zip(*columns, strict=True)])
        app = typer.Typer()
        app.command()(command)
        arguments = ["a.csv", "--text", "text", "--labels", "label", "-o", "out", *flags]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    return run


def written_study(folder):
    return parse_config(yaml.safe_load((folder / "out").read_bytes())).studies["first-look"]


@pytest.mark.parametrize(
    ("language", "flags", "setting", "ngrams", "said"),
    [
        ("chinese", (), "none", "1-3", "Chinese, which has no stemmer"),
        ("korean", ("--language", "none"), "none", "1-3", "character 1- to 3-grams"),
        ("russian", (), "russian", None, "Language: russian, recognised"),
        ("russian", ("--language", "English"), "english", None, "Read 60"),
        ("english", (), "english", None, "Language: english"),
    ],
)
def test_init_writes_and_says_what_it_chose(run, tmp_path, language, flags, setting, ngrams, said):
    output = run(init, sentences(language), *flags)
    study = written_study(tmp_path)
    assert said in output
    assert ("Language:" in output) == (not flags)
    assert study.preprocessing.language == setting
    assert {each.char_ngrams for each in study.representations} == {ngrams}


def test_test_documents_have_no_say(run, tmp_path):
    (russian, first), (chinese, second) = sentences("russian", NEW), sentences("chinese")
    parts = ["train"] * len(russian) + ["test"] * len(chinese)
    run(init, (russian + chinese, first + second, parts), "--split", "part")
    assert written_study(tmp_path).preprocessing.language == "russian"


@pytest.mark.usefixtures("brief_networks")
def test_train_names_the_classes_in_the_language_that_it_recognised(run, tmp_path):
    (tmp_path / "names.csv").write_text(
        "uri,label_en,label_ru\nfood,food,еда\nsport,sport,спорт\n", encoding="utf-8"
    )
    assert "Language: russian" in run(train, sentences("russian"), "--vocabulary", "names.csv")
    model = load_model(tmp_path / "out")[0]
    assert (model.scorer.language, model.names) == ("russian", ["еда", "спорт"])
    with pytest.raises(ConfigError, match="swedish, auto"):
        run(train, sentences("russian"), "--language", "ru")


@pytest.mark.parametrize("language", ["chinese", "korean", "thai"])
def test_a_trained_model_finds_and_shows_a_word_in_a_new_sentence(run, tmp_path, language):
    assert "Terms: character" in run(train, sentences(language, SEEN))
    model, (texts, labels) = AutoClassifier.load(tmp_path / "out"), sentences(language, NEW)
    assert model.predict(texts).tolist() == labels
    word, shown = topic_words(language)["food"][0], model.explain(texts[0])[0][0]
    assert shown in word or shown.startswith(word)


@pytest.mark.usefixtures("brief_networks")
def test_the_ranking_form_finds_it_too_once_it_is_saved(tmp_path):
    (texts, labels), (new, truth) = sentences("korean", SEEN), sentences("korean", NEW)
    matrix = label_matrix([[label] for label in labels], CLASSES)
    save_model(tmp_path / "model", fit_auto(texts, matrix, CLASSES, language="english", ranks=True))
    scores = dense(load_model(tmp_path / "model")[0].score_all(new))
    assert [CLASSES[column] for column in scores.argmax(axis=1)] == truth


def test_romanian_gets_the_same_scores_with_cedillas():
    texts, labels = sentences("romanian")
    model = AutoClassifier(language="auto").fit(texts, labels)
    cedillas = [text.translate(str.maketrans("șț", "şţ")) for text in texts]
    assert np.array_equal(model.predict_proba(cedillas), model.predict_proba(texts))


def test_unlabelled_clauses_from_another_source_are_set_aside():
    texts = sentences("chinese")[0]
    others = [f"第{n}季度公司利润增长股票价格{m}" for n in "一二三四" for m in ("上涨", "下跌")]
    parts = text_parts(texts[::2] + texts[1::2] + others, ChunkReader(Tokenizer().tokens))
    assert are_alike(parts, 30).tolist() == [True] * 30 + [False] * 8


def test_the_views_of_english():
    """The published figures were measured with these."""
    texts, labels = sentences("english")
    views = AutoClassifier().fit(texts, labels).model_.scorer.views
    assert {name: view.char_ngrams for name, view in views.items() if view.char_ngrams} == {
        "characters": "4-5",
        "title characters": "4-5",
        "typed characters": "2-5",
    }
    tokenizer = Tokenizer.for_language("english")
    spaces = fit_spaces(texts, text_parts(texts, ChunkReader(tokenizer.tokens)), tokenizer)
    assert [[(view.part, view.char_ngrams) for view in s.views] for s, _ in spaces] == [
        [("stems", None), ("title stems", None)],
        [("words", None), ("title words", "4-4"), ("title words", None)],
    ]
