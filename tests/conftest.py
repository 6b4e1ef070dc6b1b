import pytest

from report.chromium import visit  # noqa: F401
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


def pytest_collection_modifyitems(items):
    """The slow workflow tests go first, so that no core waits for them at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")
