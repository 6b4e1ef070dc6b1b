import gc

import pytest

from report.chromium import browser, visit  # noqa: F401
from shortcuts import briefly_trained_networks


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """The checksums of what tests write stay out of the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def brief_networks():
    with briefly_trained_networks():
        yield


def pytest_configure():
    """Sweeping the libraries' many objects for cycles would take a part of every test."""
    gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The slow workflow tests go first, so that no core waits for them at the end.

    Those that copy the checkout follow the others, so that the copy has numba's machine code.
    """
    items.sort(
        key=lambda item: (
            item.path.parent.name != "workflow",
            hasattr(item.module, "copy_of_checkout"),
        )
    )
