import pytest

from conceptbag import AutoClassifier
from invented import make_corpus, make_indexed, make_vocabulary
from serve.served import KEPT_MODELS, app_of, running


@pytest.fixture(scope="session")
def stacked(tmp_path_factory):
    texts, labels = make_corpus({"a": 60, "b": 60, "c": 60})
    folder = tmp_path_factory.mktemp("models") / "stacked"
    AutoClassifier(members=["words", "bayes"], n_jobs=1).fit(texts, labels).save(folder)
    return folder


@pytest.fixture(scope="session")
def folders(stacked):
    """Every kind of model, by its id."""
    names, vocabulary = make_vocabulary(120), stacked.with_name("names.tsv")
    vocabulary.write_text("".join(f"{key}\t{name}\n" for key, name in names.items()))
    ranking = AutoClassifier(vocabulary=vocabulary, n_jobs=1).fit(*make_indexed(names, 40))
    ranking.save(stacked.with_name("ranking"))
    kept = {f"{path.parent.name}-{path.name}": path for path in KEPT_MODELS.glob("version-*/*/")}
    return {"stacked": stacked, "ranking": stacked.with_name("ranking"), **kept}


@pytest.fixture(scope="session")
def api(folders):
    with running(app_of(folders | {"my modèl": folders["stacked"]})) as url:
        yield url + "v1/"
