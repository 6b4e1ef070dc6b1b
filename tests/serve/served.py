"""A real server on loopback, in a thread of the test's process."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.serve.app import make_app
from conceptbag.serve.projects import Project
from conceptbag.serve.server import listen, quiet_server, url_of

KEPT_MODELS = Path(__file__).parents[1] / "auto"
MOST_BYTES = 2_000_000
PATIENCE = 30  # seconds, which only a failing test waits


def app_of(folders, token=None, precision=None, own_site=None):
    projects = {name: Project(name, folder, precision) for name, folder in folders.items()}
    return make_app(projects, MOST_BYTES, token, own_site)


@contextmanager
def running(app, **limits):
    """Yields the server's URL."""
    with listen("127.0.0.1", 0) as listener:
        server, url = quiet_server(app, **limits), url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def connected(url):
    """A bare connection, for a request that no well-made client would send."""
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=PATIENCE)


def problem_of(response, status):
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    return response.json()["detail"]


def save_changed(source, folder, **changes):
    save_model(folder, replace(load_model(source)[0], **changes))
    return folder
