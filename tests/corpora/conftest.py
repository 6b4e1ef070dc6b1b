import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.fetch.archives import ARCHIVES
from conceptbag.corpora.raw.sources import locate
from conceptbag.settings.corpus import CorpusSettings


@pytest.fixture(autouse=True)
def no_real_hosts(monkeypatch):
    """A test that forgets its own server gets an address that cannot be requested."""
    monkeypatch.setenv("CONCEPTBAG_EUTILS_URL", "unset:")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NCBI_API_KEY", raising=False)
    monkeypatch.delenv("NCBI_EMAIL", raising=False)
    for name, archive in ARCHIVES.items():
        monkeypatch.setitem(ARCHIVES, name, archive._replace(url="http:"))


@pytest.fixture
def data():
    return Path(__file__).parent / "data"


@pytest.fixture
def shared():
    folder = Path(__file__).parents[3] / "shared"
    if not folder.is_dir():
        pytest.skip("the public corpora and samples are not in ../shared")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return path

    return write


@pytest.fixture
def load():
    def load(path, **keys):
        settings = CorpusSettings(path=path, **keys)
        return load_corpus("mine", settings, locate("mine", settings))

    return load


@pytest.fixture
def serve():
    """Start a loopback server whose `answer(path, form)` gives status, body and headers."""
    servers = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                status, body, headers = answer(self.path, dict(parse_qsl(form)))
                self.send_response(status)
                for key, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(key, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
