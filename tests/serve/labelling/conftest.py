import pandas as pd
import pytest

TEXTS = [
    "my card is lost",
    "<img src=x onerror=\"document.title='ran'\"> where is the parcel",
    "=1+1 please pay me back",
    "My card  is lost",
    "the app is down",
    "a new card, please",
]


@pytest.fixture
def file(tmp_path):
    table = {"ticket": range(11, 17), "body": TEXTS, "note": "@own"}
    pd.DataFrame(table).to_csv(tmp_path / "inbox.csv", index=False)
    return tmp_path / "inbox.csv"
