import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.fetch.archives import ARCHIVES, Archive
from conceptbag.corpora.fetch.download import fetch
from conceptbag.corpora.raw.sources import Source, locate
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings

NAME = "reuters21578.tar.gz"
REUTERS = CorpusSettings(archive=NAME)


@pytest.fixture
def find(tmp_path):
    def find(**keys):
        bases = [tmp_path / "first", tmp_path / "second"]
        return locate("mine", CorpusSettings(**keys), tmp_path / "store", bases)

    return find


def test_bases_are_tried_in_order(find, write):
    with pytest.raises(InputError, match="first/a.csv or .*second/a.csv. Check corpora.mine.path"):
        find(path="a.csv")
    second = write("second/a.csv", "")
    assert find(path="a.csv").paths[0] == second
    first = write("first/a.csv", "")
    assert (find(path="a.csv").paths[0], find(path="a.csv").needs_fetch) == (first, False)


def test_a_file_in_a_package(find):
    assert find(package="pytest", path="pytest/__init__.py").paths[0] == Path(pytest.__file__)
    with pytest.raises(InputError, match="no-such-package, which is not installed"):
        find(package="no-such-package", path="a.xml")


def test_a_corpus_needs_a_source(find):
    with pytest.raises(ConfigError, match="Set corpora.mine.path"):
        find(text="body")


def test_only_the_query_names_a_pubmed_result(find):
    assert (
        find(query="a  b").paths[0]
        == find(query="a\nb", headings="X").paths[0]
        != find(query="c").paths[0]
    )


def test_locating_imports_nothing_heavy():
    code = "import sys, conceptbag.corpora.raw.sources; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pyarrow", "pandas", "lxml", "requests"} & set(modules)


@pytest.fixture
def packed(data, tmp_path):
    return Path(shutil.make_archive(str(tmp_path / "packed"), "gztar", data, "stories.sgm"))


def test_a_download_is_made_once(find, serve, packed, monkeypatch):
    content, asked = packed.read_bytes(), []
    url = serve(lambda path, _: asked.append(path) or (200, content, {}))
    monkeypatch.setitem(ARCHIVES, NAME, Archive(url, hashlib.sha256(content).hexdigest(), 7))
    before = find(archive=NAME)
    for _ in range(2):
        fetch("mine", REUTERS, before.paths[0])
    after = find(path=NAME)
    assert (before.needs_fetch, after.needs_fetch, len(asked)) == (True, False, 1)
    assert before.paths[0] == after.paths[0]
    assert len(load_corpus("mine", REUTERS, after)) == 5


@pytest.mark.parametrize(
    ("reply", "sha256", "message"),
    [
        ((404, b"", {}), None, "HTTP 404"),
        ((200, b"part", {"Content-Length": 99}), None, "the connection failed"),
        ((200, b"other", {}), "0" * 64, "wrong checksum"),
        ((200, b"<html>Log in</html>", {}), None, "not an archive"),
    ],
)
def test_a_bad_download_says_what_to_put_where(
    serve, tmp_path, monkeypatch, reply, sha256, message
):
    monkeypatch.setitem(ARCHIVES, NAME, Archive(serve(lambda *_: reply), sha256, 7))
    with pytest.raises(InputError, match=f"{message}. Get {NAME} from http.* put it at /.*{NAME}"):
        fetch("mine", REUTERS, tmp_path / NAME)
    assert list(tmp_path.iterdir()) == []


def test_a_local_copy_is_checked_by_its_count(packed):
    with pytest.raises(InputError, match="holds 7 documents, but the public archive has 21,578"):
        load_corpus("mine", REUTERS, Source([packed]))
