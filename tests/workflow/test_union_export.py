import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.learn.fold_models import FoldModels
from conceptbag.represent.features import Features
from invented import class_words
from projects import SIZES, Project

NAME = "bow+vocabulary-ppmi_rm-k8-e2_clustered2"


def test_a_union_with_a_thesaurus_exports_to_a_model_with_the_studys_scores(tmp_path):
    concepts = {"kind": "boc", "context": "vocabulary", "association": "ppmi", "reduce": "random"}
    concepts |= {"k": 8, "pooling": "clustered", "clusters": 2}
    project = Project(
        tmp_path,
        representations=[{"kind": "union", "of": ["bow", concepts]}],
        learners=[{"kind": "svm-linear", "C": [1]}],
    )
    rows = (f"<{name}>\t{' '.join(class_words(at))}\n" for at, name in enumerate("abcd"))
    (tmp_path / "names.tsv").write_text("".join(rows))
    ids = dict(zip(SIZES, "abcd", strict=True))
    project.labels = [[ids[name] for name in own] for own in project.labels]
    project.write_corpus()
    project.config["corpora"]["c"]["vocabulary"] = "names.tsv"
    project.build(f"export/{NAME}/svm-linear")
    rows = Features.load(project.results / f"fold-all/features/{NAME}.npz").matrix
    fitted = FoldModels.load(project.results / f"fold-all/models/{NAME}/svm-linear.npz")
    expected = np.transpose([rows @ own["weights"] + own["bias"] for own in fitted.models])
    model = AutoClassifier.load(project.results / f"export/{NAME}/svm-linear").model_
    assert model.score(project.texts)[0] == pytest.approx(expected, abs=1e-4)
    assert rows[:, -16:].nnz
