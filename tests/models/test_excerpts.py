"""A very long text is scored as its abstract would be."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag import AutoClassifier
from conceptbag.models.excerpts import blended
from invented import WORDS, class_words, make_corpus

SIZES = {"a": 40, "b": 40, "c": 40}
TEXTS, LABELS = make_corpus(SIZES)
NEW = make_corpus(SIZES, seed=1)[0]
ABSTRACT = f"{NEW[0]} {NEW[1]} {NEW[2]} {NEW[3]}"
CHAPTERS = "\n\n".join(f"{NEW[row]} {NEW[row + 1]}" for row in range(40, 119))  # of b and c
FRONT_MATTER = "".join(" ".join(WORDS[at : at + 60]) + "\n\n" for at in (500, 600, 700))


def fit(texts, labels):
    return AutoClassifier("english", members=["words"], n_jobs=1).fit(texts, np.ravel(labels))


@pytest.fixture(scope="module")
def fitted():
    return fit(TEXTS, LABELS)


@pytest.mark.parametrize("front_matter", ["", FRONT_MATTER, " " * 9000], ids=len)
def test_a_thesis_gets_the_answers_of_its_abstract(fitted, front_matter):
    thesis = f"{front_matter}{ABSTRACT}\n\n{CHAPTERS}"
    abstract, found = fitted.predict_proba([ABSTRACT, thesis])
    whole = fitted.model_.scorer.score([thesis])[0][0]
    assert whole.argmax() != abstract.argmax()
    assert found == pytest.approx(0.8 * abstract + 0.2 * whole, abs=1e-6)
    # Its chapters are of other classes, which is a reason for doubt. Its length alone is none.
    assert fitted.decide([thesis], 0.9) == [(["a"], "review", "unsure")]
    agreeing = front_matter + "\n\n".join([ABSTRACT, *NEW[4:40] * 3])
    assert len(agreeing) > 10_000 and fitted.decide([agreeing], 0.9) == [(["a"], "accept", None)]
    assert fitted.explain(thesis) == fitted.explain(ABSTRACT)


def test_a_shortlist_gains_the_classes_that_only_the_whole_text_has():
    shortlist = csr_array(np.array([[0.3, 0, 0], [0, 0.5, 1]], np.float32))
    found = blended(shortlist, [1], csr_array(np.array([[1, 0.5, 0]], np.float32)))
    assert found.toarray() == pytest.approx(np.array([[0.3, 0, 0], [0.2, 0.5, 0.8]]))


def test_a_title_above_the_front_matter_is_read_too(fitted):
    title = class_words(0)[0]
    read = fitted.model_.excerpt(f"{title}\n{FRONT_MATTER}{ABSTRACT}\n\n{CHAPTERS}")
    assert read.strip() == f"{title}\n{ABSTRACT}"


@pytest.mark.parametrize("heading", ["Abstract", "## TIIVISTELMÄ:\r"])
def test_what_stands_above_the_abstracts_heading_is_passed_over(fitted, heading):
    thesis = f"{CHAPTERS[:3000]}\n\n{heading}\n{ABSTRACT}\n\n{CHAPTERS}"
    assert fitted.predict([thesis, thesis.replace(heading, "")]).tolist() == ["a", "b"]


def test_substance_is_found_far_into_a_text(fitted):
    thesis = FRONT_MATTER * 30 + f"{ABSTRACT}\n\n" * 30
    assert fitted.decide([thesis], 0.9) == [(["a"], "accept", None)]


def test_a_long_text_with_no_substance_is_unfamiliar(fitted):
    for text in (FRONT_MATTER * 30, " " * 9000, "." * 90_000):
        assert fitted.decide([text], 0.9)[0].reason == "unfamiliar"


def test_ordinary_texts_are_read_whole_and_so_is_any_if_the_model_knows_long_ones(fitted):
    thesis = f"{ABSTRACT}\n\n{CHAPTERS}"
    assert fitted.model_.excerpt(thesis[:10_000]) == thesis[:10_000] != thesis
    assert replace(fitted.model_, origin=None).excerpt(thesis) == thesis
    books = [
        " ".join(TEXTS[40 * label : 40 * label + 40 - n]) for label in (0, 1) for n in range(4)
    ]
    assert fit(books, [0] * 4 + [1] * 4).model_.excerpt(thesis * 9) == thesis * 9
