"""What a saved model does not hold of its training texts."""

import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag import BagOfConcepts
from conceptbag.arrays.matrices import dense
from conceptbag.artifacts import split_record
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.views import View, training_rows
from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import InputError
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.precision.profiles import Profiles, TextTerms
from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.predict.explanation import driving_words
from conceptbag.represent.kinds.words import Words
from conceptbag.represent.steps import Fitted
from conceptbag.represent.text_map import TextMap
from conceptbag.settings.study import Preprocessing
from conceptbag.settings.terms import Terms
from conceptbag.splitting.documents import NO_DOCUMENTS, Documents
from conceptbag.splitting.parts import TrainingPart
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenize_corpus import tokenize_corpus
from invented import make_corpus
from shortcuts import briefly_trained_networks

SECRETS = [
    "4111 1111 1111 1111 zorvik@example.org https://example.org/u/77 192.0.2.1",
    "5500-0000-0000-0004 q.v@mail.example.com www.example.net/reset 2001:db8::1",
]
TEXTS, LABELS = make_corpus({"a": 8, "b": 8, "c": 8}, signal=0.12)
POOL = make_corpus({"a": 14, "b": 14, "c": 14}, seed=1)[0]


def with_secret(texts, secret):
    return [f"Quillfeather {secret} {text}" if row < 3 else text for row, text in enumerate(texts)]


def fit(secret, ranks):
    labels = csr_array(np.array(LABELS) == np.array(["a", "b", "c"]))
    pool = Unlabelled(with_secret(POOL, secret))
    texts = with_secret(TEXTS, secret)
    return fit_auto(
        texts, labels, ["a", "b", "c"], language="english", ranks=ranks, unlabelled=pool
    )


@pytest.fixture(scope="module", params=[False, True], ids=["stacked", "ranking"])
def models(request):
    with briefly_trained_networks():
        return [fit(secret, request.param) for secret in SECRETS]


def contents(record):
    arrays = {}
    rest = json.dumps(split_record(record, arrays))
    return rest, {name: array.tolist() for name, array in arrays.items()}


def assert_holds_no_word(content):
    # A word of five letters or fewer could be there by chance.
    for word in ("quillf", "zorvik", "4111 1111", "example.org"):
        assert word.encode() not in content.lower()
        assert word.encode("utf-32-le") not in content


def test_texts_that_differ_only_in_numbers_and_addresses_give_the_same_model(models):
    first, second = (replace(model, origin=None).record() for model in models)
    assert contents(first) == contents(second)
    scores = dense(models[0].score([f"{secret} {TEXTS[9]}" for secret in SECRETS])[0])
    assert scores[0] == pytest.approx(scores[1])


def test_no_file_of_a_model_holds_a_word_and_nor_does_its_pickle(models, tmp_path):
    assert models[0].score(["Quillfeather"])[1] > 0  # it does know the word
    save_model(tmp_path / "model", models[0])
    with zipfile.ZipFile(tmp_path / "model/arrays.npz") as archive:
        arrays = list(map(archive.read, archive.namelist()))
    files = [file.read_bytes() for file in (tmp_path / "model").iterdir()]
    for content in (*arrays, *files, pickle.dumps(models[0])):
        assert_holds_no_word(content)


@pytest.mark.parametrize("ranks", [False, True], ids=["stacked", "ranking"])
def test_an_explanation_shows_the_texts_own_words_but_no_part_of_what_is_masked(ranks):
    # One address at a time: with all of them, the model is as sure without the word as with it.
    model = fit(SECRETS[0], ranks)
    for secret in SECRETS[0].rsplit(" ", 3):
        found = driving_words(model, f"Quillfeather {secret}", 0, 10)
        assert [word for word, _ in found] == ["quillfeather"]


def test_a_representations_record_is_masked_and_holds_no_word():
    first, second = (BagOfConcepts(k=10).fit(with_secret(TEXTS, own)) for own in SECRETS)
    assert contents(first.text_map_.record()) == contents(second.text_map_.record())
    assert_holds_no_word(pickle.dumps(first.text_map_.record()))
    nearest = pickle.loads(pickle.dumps(first)).nearest_concepts("Quillfeather", 3)
    assert {word for word, _ in nearest} == {"longnumber", "emailaddress", "webaddress"}


def corpus_of(texts):
    count = len(texts)
    return Corpus(
        list(map(str, range(count))), [""] * count, texts, [["a"]] * count, [None] * count, [], ""
    )


@pytest.mark.parametrize(
    ("keys", "terms"),
    [({}, ["emailaddress", "to"]), ({"mask": False}, ["example", "org", "to", "zorvik"])],
)
def test_a_study_masks_unless_told_not_to_and_its_candidate_reads_as_it_did(keys, terms):
    texts = ["to zorvik@example.org"]
    tokens = tokenize_corpus(corpus_of(texts), Preprocessing("none", **keys))[0]
    documents = Documents(tokens.rows, tokens.sequences, lambda: texts)
    sets = {"labelled": documents, "test_texts": NO_DOCUMENTS}
    fitted = Fitted(TrainingPart([], None, None, tokenizer=tokens.tokenizer, read=sets.get))
    assert fitted[Words().bag].vocabulary == terms
    saved = TextMap.of(Words(), fitted).record()
    assert TextMap(**saved).counts(texts).toarray().tolist() == [[1] * len(terms)]


def test_a_column_of_long_numbers_is_still_no_text():
    with pytest.raises(InputError, match="digits or signs alone"):
        tokenize_corpus(corpus_of(["12345678", "87654321"]), Preprocessing())


@pytest.mark.parametrize("terms", [Terms(), Terms(char_ngrams="2-3")])
def test_the_order_of_a_views_columns_does_not_follow_that_of_the_words(terms):
    forwards, backwards = (
        View.fit({"words": Sequences.of(t.split()[::step] for t in TEXTS)}, "words", terms, 50)
        for step in (1, -1)
    )
    assert forwards.hashes.tolist() == backwards.hashes.tolist()


def test_nor_does_the_order_of_a_training_rows_entries():
    parts = {"words": Sequences.of([list("abcdef"), list("fedcba")])}
    rows = training_rows([View.fit(parts, "words", Terms(), 50)], parts)
    assert rows.indices.tolist() == [*range(6), *range(6)]


def test_profiles_keep_no_pair_of_words_that_only_one_text_has():
    texts = ["my card broke", "my card froze everything"]
    held = Profiles.fit(TextTerms.of(texts), csr_array(np.eye(2)), None).hashes
    apart = TextTerms.of(["my card", "broke", "froze", "everything"]).numbered[0]
    assert len(held) == 6
    assert held.tolist() == apart.tolist()


@pytest.mark.parametrize("kind", ["auto", "candidate"])
def test_a_model_of_an_earlier_format_reads_addresses_as_it_was_fitted_to(kind):
    model = load_model(Path(__file__).parents[2] / "auto/version-4" / kind)[0]
    scores = model.score(["garuk@gatak.org", "gobuk@godak.org"])[0]
    assert scores.argmax(axis=1).tolist() == [0, 1]
