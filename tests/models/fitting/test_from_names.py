"""Models of classes that have a name, and few labels or none."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.auto.parts import text_parts
from conceptbag.auto.ranking.guessed_labels import guess_labels
from conceptbag.cli.main import app
from conceptbag.errors import ConfigError, InputError
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.fitting import form
from conceptbag.models.precision.cuts import MarkedAnswers
from conceptbag.text.chunks import token_reader
from conceptbag.text.tokenizer import Tokenizer
from invented import WORDS, write_table

TOPICS = [WORDS[100 + 30 * topic : 130 + 30 * topic] for topic in range(5)]
NAMES = [words[0] for words in TOPICS[:4]]


def texts_of(topics, seed):
    """About one text in six holds its topic's first word, which is the topic's name."""
    rng = np.random.default_rng(seed)
    return [" ".join([*rng.choice(TOPICS[t], 5), *rng.choice(WORDS[:40], 5)]) for t in topics]


POOL, NEW = texts_of(np.arange(400) % 4, 0), texts_of(np.arange(200) % 4, 1)
TRUTH = np.array(NAMES * 50)


def fit(vocabulary=NAMES, texts=POOL, y=None, **settings):
    return AutoClassifier("english", n_jobs=1, vocabulary=vocabulary, **settings).fit(texts, y)


@pytest.fixture(scope="module")
def by_names():
    return fit([*NAMES, "zzyzx"])


def test_texts_that_never_hold_the_name_get_their_class(by_names):
    silent = [row for row, text in enumerate(NEW) if not set(text.split()) & set(NAMES)]
    assert len(silent) > 150
    assert np.mean(by_names.predict(NEW)[silent] == TRUTH[silent]) > 0.95


def test_a_class_that_nothing_is_found_for_is_named_and_takes_no_text(by_names):
    assert any(note.startswith("Found nothing for: zzyzx.") for note in by_names.notes_)
    assert "zzyzx" not in by_names.predict([*NEW, *POOL])
    assert by_names.predict(["zzyzx"]) == ["zzyzx"]


def test_it_shows_each_class_s_words_and_saves_none(by_names, tmp_path):
    words = by_names.class_words(POOL)
    assert all(len({*words[own[0]]} & {*own}) == 8 for own in TOPICS[:4])
    assert words["zzyzx"] == []
    by_names.save(tmp_path / "m")
    saved = b"".join(file.read_bytes() for file in (tmp_path / "m").iterdir())
    assert not [word for own in TOPICS for word in own[1:] if word.encode() in saved]
    assert (AutoClassifier.load(tmp_path / "m").predict(NEW) == by_names.predict(NEW)).all()


def test_no_guess_passes_for_a_held_out_text(by_names):
    assert by_names.model_.held_out.labels.shape == (0, 5)
    with pytest.warns(UserWarning, match="label a random sample"):
        assert {each[1:] for each in by_names.decide(NEW, 0.1)} == {("review", "unchecked")}


def test_a_description_stands_in_for_a_name_that_no_text_holds():
    described = {f"queue {'abcd'[n] * 3}": " ".join(own[3:6]) for n, own in enumerate(TOPICS[:4])}
    assert fit(described).score(NEW, list(described) * 50) > 0.95


def test_a_class_called_other_takes_the_texts_that_fit_no_name():
    assert fit([*NAMES[:3], "Other"]).score(NEW, [*NAMES[:3], "Other"] * 50) > 0.9


def test_an_encoder_finds_a_class_by_a_word_that_no_text_holds(tmp_path):
    import toy_encoders

    table = toy_encoders.VECTORS.copy()
    unused = WORDS[400:404]
    for word, own in zip(unused, TOPICS, strict=False):
        table[WORDS.index(word)] = table[list(map(WORDS.index, own))].mean(axis=0)
    encoder = toy_encoders.make_encoder(tmp_path / "encoder", table=table)
    assert fit(unused, encoder=encoder).score(NEW, unused * 50) > 0.9


@pytest.mark.parametrize("each", [1, 4])
def test_labels_keep_what_the_names_gave(by_names, each):
    y = [*NAMES * each, *[None] * (400 - 4 * each)]
    assert fit(y=y).score(NEW, TRUTH) >= by_names.score(NEW, TRUTH) - 0.01


def test_labels_outweigh_names_that_mislead():
    swapped = [NAMES[1], NAMES[0], *NAMES[2:]]
    assert fit(y=[*swapped * 6, *[None] * 376]).score(NEW, swapped * 50) > 0.9


def test_a_class_with_only_a_name_is_given_beside_the_others_but_never_accepted():
    model = fit(y=[NAMES[row % 4] if row < 160 and row % 4 else None for row in range(400)])
    assert np.mean(model.predict(NEW[::4]) == NAMES[0]) > 0.9
    assert model.score(NEW, TRUTH) > 0.95
    assert model.model_.held_out.labels.shape == (120, 4)
    accepted = [each.labels for each in model.decide(NEW, 0.1) if each.decision == "accept"]
    assert {own[0] for own in accepted} == set(NAMES[1:])


def test_a_long_list_of_classes_keeps_its_names_when_a_few_labels_come(monkeypatch):
    monkeypatch.setattr("conceptbag.models.fitting.form._MOST_STACKED_WITH_ONE_LABEL", 3)
    assert fit(y=[*NAMES[:2], *[None] * 398]).score(NEW, TRUTH) > 0.95


def test_a_few_texts_with_several_labels_do_not_make_it_give_every_class():
    y = [[NAMES[0], NAMES[1]], [NAMES[1]], [NAMES[2]], [NAMES[3], NAMES[2]]]
    texts = [f"{POOL[0]} {POOL[1]}", POOL[5], POOL[2], f"{POOL[3]} {POOL[6]}"]
    model = AutoClassifier("english", vocabulary=NAMES).fit(texts, y, POOL[8:])
    assert model.score(NEW, TRUTH[:, None].tolist()) > 0.8


def test_errors_that_no_held_out_text_shows_raise_the_cut():
    sureness = np.linspace(0.51, 0.99, 2000)
    is_right = np.random.default_rng(0).random(2000) < sureness
    scores = np.column_stack([sureness, 1 - sureness])
    held_out = HeldOutScores.of(np.arange(2000), scores, np.column_stack([is_right, ~is_right]))

    def cut(factor, precision):
        rule = DecisionRule(np.zeros(2), True, True, error_factor=factor)
        return MarkedAnswers.of(held_out, rule, True).cuts(precision, if_even=False).labelled

    # One error in 5 answers, if only a half of the errors show, is one in 9.
    assert cut(1, 0.8) < cut(2, 0.8) == pytest.approx(cut(1, 8 / 9))


@pytest.mark.parametrize(
    ("vocabulary", "error", "message"),
    [
        (None, InputError, "give the classifier a vocabulary"),
        (NAMES[:1], InputError, "has one class"),
        (["C01", "C02"], InputError, "do not hold the classes' names, such as: C01; C02"),
        ([1, 2], ConfigError, "a list of names"),
    ],
)
def test_names_that_cannot_serve_are_refused(vocabulary, error, message):
    with pytest.raises(error, match=message):
        fit(vocabulary)


def test_a_thesaurus_s_names_are_guessed_whole_and_the_longest_first(monkeypatch):
    monkeypatch.setattr("conceptbag.auto.ranking.guessed_labels._MOST_LABELS", 1)
    names = ["lung", "lung cancer", "cancer research", "rats", "liver"]
    texts = ["Lung cancer\nIn two men.", "Rats\nThe liver of rats.", "Nothing\nOf the kind."]
    reader = token_reader(Tokenizer.for_language("english"))
    guesses = guess_labels(text_parts(texts, reader), [[name] for name in names], reader)
    assert guesses.toarray().tolist() == [[0, 1, 0, 0, 0], [0, 0, 0, 1, 0], [0] * 5]


def test_a_large_vocabulary_gives_a_text_several_labels(monkeypatch, brief_networks):
    monkeypatch.setattr(form, "MOST_CLASSES", 10)
    rng, names = np.random.default_rng(0), WORDS[100:130]
    truth = [sorted(rng.choice(names, 3, replace=False)) for _ in range(150)]
    texts = [" ".join([*own, *rng.choice(WORDS[:40], 5)]) for own in truth]
    model = fit(names, texts[:100])
    assert model.score(texts[100:], truth[100:]) > 0.9
    assert model.model_.has_only_guesses


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert not done.exit_code, done.output
    return done.output


@pytest.mark.parametrize(
    ("name", "head", "row", "flags"),
    [
        ("a.csv", "body,tags\n", "{},", ["--text", "body", "--labels", "tags"]),
        ("b.csv", "id,body\n", "7,{}", ["--text", "body"]),
        ("c.txt", "", "{}", []),
        ("d.jsonl", "", '{{"body": "{}", "tags": []}}', ["--text", "body", "--labels", "tags"]),
    ],
)
def test_train_needs_no_label(tmp_path, name, head, row, flags):
    (tmp_path / name).write_text(head + "\n".join(map(row.format, POOL)))
    (tmp_path / "names.txt").write_text("\n".join(NAMES))
    flags = [*flags, "--vocabulary", tmp_path / "names.txt"]
    said = command("train", tmp_path / name, *flags, "-o", tmp_path / "m")
    assert "No estimate" in said and "label a random sample" in said and "Of 100" not in said
    (line,) = (line for line in said.splitlines() if line.split()[0] == NAMES[2])
    assert set(line.replace(",", "").split()[2:]) <= set(TOPICS[2])


def test_such_a_model_accepts_nothing_and_can_be_evaluated(by_names, tmp_path):
    model, new, out = tmp_path / "m", tmp_path / "new.csv", tmp_path / "out.csv"
    by_names.save(model)
    write_table(new, NEW, [[name] for name in TRUTH])
    said = command("predict", model, new, "--text", "body", "--precision", 0.5, "-o", out)
    assert "label a random sample" in said and set(pd.read_csv(out)["decision"]) == {"review"}
    command("evaluate", model, new, "--text", "body", "--labels", "tags", "-o", tmp_path / "e")
    summary = pd.read_csv(tmp_path / "e/summary.csv")
    assert by_names.score(NEW, TRUTH) == pytest.approx(summary["accuracy"][0])
