"""With no setting, no text is dropped and no language is assumed."""

import numpy as np
import pytest

from conceptbag import AutoClassifier, BagOfConcepts, WordClusters
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.study import Preprocessing
from conceptbag.text.chosen_preprocessing import chosen_min_documents
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenize_corpus import tokenize_corpus
from invented import write_table
from projects import Project
from sentences import sentences


def tokenised(folder, texts, parts):
    write_table(folder / "t.csv", texts, [["a"]] * len(texts), part=parts)
    settings = CorpusSettings(path="t.csv", text="body", labels="tags", split="part")
    return tokenize_corpus(load_corpus("t", settings, Source([folder / "t.csv"])), Preprocessing())


def test_short_texts_are_kept_and_test_texts_do_not_choose_the_language(tmp_path):
    training, test = [*sentences("russian")[0][:15], "да", "42"], sentences("english")[0]
    parts = ["train"] * len(training) + ["test"] * len(test)
    tokens, chosen = tokenised(tmp_path, training + test, parts)
    assert len(tokens.ids) == len(parts)
    assert chosen.language == tokens.tokenizer["stem_language"] == "russian"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a b x", "a b y", "a b z", ""], 3),
        (["a b x", "a b y", "a c", "c"], 2),
        (["a b", "a b", "a b", "a x y"], 1),
        (["a b"] * 499 + ["x"], 3),
    ],
)
def test_rare_terms_go_only_where_the_texts_keep_half_of_theirs(texts, expected):
    documents = Sequences.of(text.split() for text in texts)
    assert chosen_min_documents("auto", documents) == expected
    assert chosen_min_documents(5, documents) == 5


def test_the_estimators_recognise_the_language():
    texts, labels = sentences("russian")
    assert BagOfConcepts().fit(texts).language_ == "russian"
    assert WordClusters(k=3).fit(texts, labels).language_ == "russian"
    assert AutoClassifier(n_jobs=1).fit(texts, labels).model_.scorer.language == "russian"


def test_a_few_short_texts_all_get_a_vector():
    texts = ["card lost", "refund please", "card stolen", "card broken", "wrong address"]
    assert np.linalg.norm(BagOfConcepts().fit_transform(texts), axis=1) == pytest.approx(1)


def test_a_study_says_which_language_it_found(tmp_path):
    project = Project(tmp_path)
    project.texts, labels = sentences("russian")
    project.labels = [[label] for label in labels]
    project.write_corpus()
    project.build("preprocessing.csv")
    row = project.table("preprocessing.csv").set_index("key").loc["language"]
    assert (row["description"], row["count"]) == ("Labelled documents read as Russian", len(labels))
