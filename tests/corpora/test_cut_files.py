import pytest

from conceptbag.corpora.cut_files import read_piece, write_cut_file
from conceptbag.corpora.document import Document


@pytest.mark.parametrize("sizes", [[], [1], [7, 1, 12, 3], [5, 5, 5, 5]])
@pytest.mark.parametrize("count", [2, 4, 9])
def test_the_pieces_are_even_and_hold_every_document_once_in_order(tmp_path, sizes, count):
    documents = [Document(str(row), f"title {row}", f'a "b"\nc {row}') for row in range(sum(sizes))]
    batches = [documents[sum(sizes[:at]) :][:size] for at, size in enumerate(sizes)]
    write_cut_file(tmp_path / "cut", batches)
    pieces = [list(read_piece(tmp_path / "cut", number + 1, count)) for number in range(count)]
    assert sum(pieces, []) == documents
    assert max(map(len, pieces)) - min(map(len, pieces)) <= 1
