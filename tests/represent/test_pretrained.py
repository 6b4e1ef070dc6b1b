import numpy as np
import pytest
from numpy.testing import assert_allclose

from conceptbag import BagOfConcepts
from conceptbag.errors import ConceptbagError, InputError
from conceptbag.plan.plan import Plan
from conceptbag.represent.bag import fit_bag
from conceptbag.represent.concepts import pretrained_concepts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.reducible import CRITERIA, OF_OCCURRENCES
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import ChunkReader, words_as_written
from conceptbag.text.spellings import count_spellings
from conceptbag.text.tokenizer import Tokenizer
from parts import fitted_on

FILE = """\
the 9 9 9
poni 9 9 9
PONY 9 9 9
pony 4 0 0
ponies 0 8 0
Paris 0 0 2
PARIS 9 9 9
apple 1 0 0
Apple 0 1 0
Straße 0 3 0
"""
TEXTS = ["The Pony, pony and pony's ponies", "paris Apple zebras", "STRASSE zebra gnu"]
TERMS = {"appl": [0, 1, 0], "gnu": [0] * 3, "pari": [0, 0, 2], "poni": [3, 2, 0]}
TERMS |= {"strass": [0, 3, 0], "zebra": [0] * 3}


@pytest.fixture
def model(tmp_path):
    (tmp_path / "words.vec").write_text(FILE, encoding="utf-8")
    return str(tmp_path / "words.vec")


def fit(texts, model, fitted=None):
    tokenizer = Tokenizer("english", ["the", "and", "s"])
    words = find_word_vectors(count_spellings(texts, tokenizer, 1), model)
    texts = texts if fitted is None else [texts[row] for row in fitted]
    bag = fit_bag(ChunkReader(tokenizer)(texts), Terms(), 1)
    return bag, words, pretrained_concepts(bag, words, words_as_written(texts, tokenizer))


def test_a_term_is_the_mean_of_its_spellings_in_the_fitted_documents_alone(model):
    bag, words, concepts = fit([*TEXTS, "ponies ponies apple PARIS"], model, np.arange(3))
    assert dict(zip(bag.vocabulary, concepts.factors[0].tolist(), strict=True)) == TERMS
    assert words.missing == ["zebra", "gnu"]
    assert '2 of the 6 terms, such as "zebra", "gnu". They make up 21.4%' in words.missing_note


def test_a_file_with_hardly_any_word_of_the_corpus_is_refused(model):
    with pytest.raises(InputError, match='1 of the 2 terms, such as "gnu".*corpus\'s language'):
        fit(["gnu " * 30, "pony"], model)


@pytest.mark.parametrize(("unit", "expected"), [(False, [0, 3, 2]), (True, [0, 1, 1])])
def test_the_transformer_needs_the_file_only_to_fit(model, tmp_path, unit, expected):
    settings = {"reduce": "none", "unit_concepts": unit, "min_documents": 1, "language": "english"}
    fitted = BagOfConcepts("pretrained", model=model, **settings).fit(TEXTS)
    (tmp_path / "words.vec").unlink()
    found = fitted.transform(["Paris Straße"])[0]
    assert_allclose(found, np.divide(expected, np.linalg.norm(expected)), atol=1e-6)
    assert fitted.missing_terms_ == ["zebra", "gnu"]
    with pytest.raises(InputError, match="words.vec was not found.*BagOfConcepts.model"):
        fitted.fit(TEXTS)
    with pytest.raises(ConceptbagError, match="needs model"):
        BagOfConcepts("pretrained").fit(TEXTS)


@pytest.mark.parametrize(
    "reduction",
    [{"reduce": "random", "k": 5000, "method": m} for m in ("batches", "one-shot", "indexing")]
    + [{"reduce": "lsi", "k": 2}]
    + [
        {"reduce": criterion, "k": 3, "scope": "max"}
        for criterion in CRITERIA
        if criterion != OF_OCCURRENCES
    ],
)
def test_a_reduction_that_has_room_for_all_keeps_the_cosines(model, reduction):
    bag, _, concepts = fit(["pony", "Apple", "Apple pony pony", "Straße"], model)
    r = SummedConcepts(context="pretrained", model=model, **reduction).resolved()
    results = {r.bag.key: bag, r.concepts.key: concepts}
    rows = r.fit(fitted_on([], np.eye(4, dtype=bool), results=results)).matrix
    mixed = np.array([1 + np.log(2), 1])
    whole = np.array([[1, 0], [0, 1], mixed / np.linalg.norm(mixed), [0, 1]])
    assert_allclose(rows @ rows.T, whole @ whole.T, atol=0.05)


def plan_of(tmp_path, *representations):
    (tmp_path / "texts.csv").touch()
    study = {"corpus": "c", "representations": [{"kind": "boc"} | r for r in representations]}
    corpus = {"path": "texts.csv", "text": "text", "labels": "labels"}
    return Plan({"corpora": {"c": corpus}, "studies": {"s": study}}, [tmp_path / "config.yaml"])


OWN = {"context": "pretrained", "model": "words.vec"}


def test_a_sweep_names_each_model_and_finds_a_file_beside_the_config(tmp_path, model):
    other = OWN | {"model": "someone/words.vec-v2", "alias": "hub"}
    plan = plan_of(tmp_path, OWN | {"context": ["dor", "pretrained"]}, other)
    names = [r.name for r in plan.studies["s"].representations]
    assert names == ["dor", "pretrained-words.vec", "pretrained-hub"]
    assert [own.model for own in plan.word_sources("s").values()] == [model, other["model"]]


@pytest.mark.parametrize(
    ("representations", "message"),
    [
        ([{"context": ["dor", "pretrained"]}], "needs model"),
        ([OWN | {"char_ngrams": 4}], "take no n-grams"),
        ([OWN | {"word_ngrams": 2}], "take no n-grams"),
        ([OWN | {"model": "gone.vec"}], "gone.vec was not found"),
        ([OWN | {"model": "texts.csv"}], "holds no word vectors"),
        ([OWN | {"reduce": "lsi", "k": 3}], "k = 3 dimensions in the 3 of"),
        ([OWN, OWN | {"model": "b/words.vec", "reduce": "lsi", "k": 2}], "an alias"),
        (
            [
                OWN | {"prebuild": True},
                OWN | {"model": "words.vec-pre", "xi": 1, "reduce": "gain-ratio"},
            ],
            "an alias",
        ),
    ],
)
def test_what_is_refused_before_any_job(tmp_path, model, representations, message):
    with pytest.raises(ConceptbagError, match=message):
        plan_of(tmp_path, *representations)
