import pytest

from conceptbag import AutoClassifier
from invented import make_corpus
from serve.served import KEPT_MODELS, app_of, running


@pytest.fixture(scope="session")
def stacked(tmp_path_factory):
    texts, labels = make_corpus({"a": 60, "b": 60, "c": 60})
    folder = tmp_path_factory.mktemp("models") / "stacked"
    AutoClassifier("english", members=["words", "bayes"], n_jobs=1).fit(texts, labels).save(folder)
    return folder


@pytest.fixture(scope="session")
def folders(stacked):
    """Every kind of model, by its id."""
    kept = {f"{path.parent.name}-{path.name}": path for path in KEPT_MODELS.glob("version-*/*/")}
    return {"stacked": stacked, "ranking": kept["version-3-auto"], **kept}


@pytest.fixture(scope="session")
def api(folders):
    with running(app_of(folders | {"my modèl": folders["stacked"]})) as url:
        yield url + "v1/"
