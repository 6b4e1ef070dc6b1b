"""A real server on loopback, in a thread of the test's process."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from conceptbag.models.saved_form import load_model, save_model
from conceptbag.serve.app import make_app
from conceptbag.serve.projects import Project
from conceptbag.serve.server import listen, quiet_server, url_of

KEPT_MODELS = Path(__file__).parents[1] / "auto"
MOST_BYTES = 2_000_000


def app_of(folders, token=None, precision=None):
    projects = {name: Project(name, folder, precision) for name, folder in folders.items()}
    return make_app(projects, MOST_BYTES, token)


@contextmanager
def running(app):
    """Yields the server's URL."""
    with listen("127.0.0.1", 0) as listener:
        server, url = quiet_server(app), url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def save_changed(source, folder, **changes):
    save_model(folder, replace(load_model(source)[0], **changes))
    return folder
