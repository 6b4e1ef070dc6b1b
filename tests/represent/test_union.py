from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import normalize

from conceptbag.arrays.labels import label_matrix
from conceptbag.arrays.matrices import dense
from conceptbag.errors import ConfigError, LimitError
from conceptbag.learn.fold_models import fit_models
from conceptbag.learn.fold_scores import score_models
from conceptbag.models.candidate import CandidateScorer
from conceptbag.models.fitting.export import candidate_model
from conceptbag.report.paper.candidates import representation_sentences
from conceptbag.report.paper.citations import CitingText
from conceptbag.represent.encoder import Encoder
from conceptbag.represent.stored import DocumentVectors
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import EvaluationSettings
from conceptbag.settings.sweep import sweep_representations
from conceptbag.text.tokenizer import Tokenizer
from invented import make_corpus
from parts import documents_of, fitted_on
from toy_encoders import make_encoder

LSI = {"kind": "boc", "reduce": "lsi", "k": 4}
TEXTS, LABELS = make_corpus({"a": 12, "b": 12})


def unions(*parts, **keys):
    return sweep_representations({"kind": "union", "of": list(parts), **keys}, "here")


def fitted_part():
    labels, tokenizer = label_matrix(LABELS, ["a", "b"]), Tokenizer().record()
    fitted = fitted_on(TEXTS, labels, inner_fold=np.arange(24) % 2, tokenizer=tokenizer)
    fitted.training = replace(fitted.part, classes=["a", "b"], whole_corpus=["c", "0"])
    return fitted


def literal_union(matrices, weight):
    first, *rest = (normalize(dense(matrix)) for matrix in matrices)
    return normalize(np.hstack([first, *(weight * part for part in rest)]))


@pytest.mark.parametrize(
    ("parts", "keys", "weight"),
    [
        (["bow", LSI], {}, 0.5),
        ([LSI, LSI | {"pooling": "max"}], {}, 0.5),
        ([LSI, {"kind": "bow", "weighting": "counts"}, "bow"], {"weight": 2}, 2),
    ],
)
def test_a_union_is_its_unit_parts_side_by_side(parts, keys, weight):
    (union,), fitted = unions(*parts, **keys), fitted_part()
    new = documents_of([*make_corpus({"a": 3}, seed=1)[0], "unknown"])
    expected = literal_union([fitted[part].matrix for part in union.of], weight)
    assert_allclose(dense(fitted[union].matrix), expected, atol=1e-6)
    expected = literal_union([part.transform(new, fitted) for part in union.of], weight)
    assert_allclose(dense(union.transform(new, fitted)), expected, atol=1e-6)


def test_each_inner_fold_keeps_the_clusters_that_did_not_see_its_labels():
    (union,), fitted = unions("bow", {"kind": "ib", "k": 3}), fitted_part()
    words, clusters = (fitted[part] for part in union.of)
    assert len(clusters.inner_matrices) == 2
    for found, own in zip(fitted[union].inner_matrices, clusters.inner_matrices, strict=True):
        assert_allclose(dense(found), literal_union([words.matrix, own], 0.5), atol=1e-6)


def test_the_lists_within_parts_are_swept_and_of_itself_is_not():
    swept = unions("bow", LSI | {"k": [4, 8]}, weight=[0.5, 1])
    names = [f"bow+dor_lsi-k{k}{end}" for k in (4, 8) for end in ("", "_weight1")]
    assert sorted(each.name for each in swept) == names


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "two or more"),
        (["bow"], "two or more"),
        (["bow", {"kind": "bow", "weighting": "tf-idf"}], "of has bow twice"),
        (["bow", {"kind": "union", "of": ["bow", LSI]}], r"of\[1\] is a union within a union"),
        (["bow", {"kind": "boc", "contex": "dor"}], r"of\[1\].contex is an unknown key"),
        (["bow", {"kind": "bow", "reduce": "gain-ratio", "k": 3}], "Set its scope to average"),
        ([LSI | {"k": k} for k in range(1, 30)], "Give it fewer parts"),
        ([LSI | {"k": list(range(1, 30))}] * 3, "sweeps 24,389 combinations"),
    ],
)
def test_a_union_that_cannot_be_made_is_refused(parts, message):
    with pytest.raises((ConfigError, LimitError), match=message):
        unions(*parts)


def test_an_exported_union_with_an_encoder_scores_as_the_study_does(tmp_path):
    make_encoder(folder := tmp_path / "encoder")
    parts = [{"kind": "bow", "char_ngrams": 3}, {"kind": "encoder", "model": str(folder)}]
    (union,), fitted = unions(*parts, LSI | {"pooling": "max"}), fitted_part()
    vectors = DocumentVectors(np.arange(24), Encoder(str(folder))(TEXTS), None)
    fitted.results[union.of[1].stored.key] = vectors
    learner = Learner("svm-linear", C=(1.0,)).resolved()
    learned = fit_models(fitted[union], fitted.part, learner)
    matrix = union.transform(documents_of(TEXTS), fitted)
    expected = score_models(learned, learner, fitted[union], matrix).scores
    model = candidate_model(union, fitted, learned, ["top"], EvaluationSettings())
    scorer = CandidateScorer.from_record(model.scorer.record())
    assert_allclose(scorer.score(TEXTS)[0], expected, atol=1e-4)


def test_a_union_is_exported_only_if_a_model_can_make_every_part():
    with pytest.raises(ConfigError, match="vectors-own cannot be exported"):
        unions("bow", {"kind": "vectors", "path": "own.csv"})[0].check_exportable()
    with pytest.raises(ConfigError, match="at most one encoder"):
        unions(*({"kind": "encoder", "model": name} for name in "ab"))[0].check_exportable()


def test_the_methods_paragraph_says_every_key_of_a_unions_parts():
    swept = unions("bow", LSI | {"association": "ppmi", "pooling": "clustered", "clusters": 5})
    said = CitingText([list(representation_sentences(swept))]).markdown()
    keys = ("pointwise mutual information", "4 dimensions by latent semantic", "5 cluster")
    for words in ("(1) a bag of words", *keys, "of 0.5"):
        assert words in said
