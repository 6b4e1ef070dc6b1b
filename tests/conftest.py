from report.chromium import visit  # noqa: F401


def pytest_collection_modifyitems(items):
    """The slow workflow tests go first, so that no core waits for them at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")
