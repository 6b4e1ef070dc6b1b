import numpy as np
import pandas as pd
import pytest

from conceptbag.errors import InputError
from conceptbag.represent.own_vectors import read_own_vectors

IDS, VECTORS = [7, 99, 5], np.array([[0.5, -1.0], [9.0, 9.0], [0.25, 2.0]])
LISTS = pd.DataFrame({"ID": IDS, "text": "x", "mine": list(VECTORS)})
WIDE = pd.DataFrame(VECTORS).assign(id=IDS, label=1)
SAVERS = {
    "lists.parquet": LISTS.to_parquet,
    "indexed.parquet": LISTS.set_index("ID").to_parquet,
    "wide.parquet": WIDE.rename(columns=str).to_parquet,
    "lists.jsonl": lambda path: LISTS.to_json(path, orient="records", lines=True),
    "printed.csv": LISTS.rename(columns={"mine": "Vector"}).to_csv,
    "wide.csv.gz": WIDE.to_csv,
    "commas.csv": lambda path: WIDE.to_csv(path, sep=";", decimal=",", index=False),
    "wide.xlsx": WIDE.to_excel,
    "arrays.npz": lambda path: np.savez(path, ids=IDS, vectors=VECTORS),
}


@pytest.mark.parametrize("name", SAVERS)
def test_vectors_are_matched_by_id(name, tmp_path):
    SAVERS[name](tmp_path / name)
    vectors, unused = read_own_vectors(tmp_path / name, ["5", "unlabelled", "7"], ["5", "7"])
    np.testing.assert_array_equal(vectors, [[0.25, 2], [np.nan, np.nan], [0.5, -1]])
    assert unused == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,x\na,1\na,2\nB,3\n", r"more than once \(1\): a\..*lacks \(1 of 2\): b\..*: B\."),
        ('id,vector\na,"[1, 2]"\nb,[1]\n', '"b" in v.csv has 1 numbers, but the first has 2'),
        ("id,x,y\na,1,2\nb,nan,2\n", '"b".*missing or infinite'),
        ("id,vector\na,[1 ... 2]\n", '"a" in v.csv is no list of numbers'),
        ("key,x\na,1\n", 'needs a column "id".*key, x'),
        ("id,x\n", r"lacks \(2 of 2\)"),
    ],
)
def test_faults_are_named(content, message, tmp_path):
    (tmp_path / "v.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_own_vectors(tmp_path / "v.csv", ["a", "b"], ["a", "b"])
