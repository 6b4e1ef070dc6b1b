import gzip
import struct

import pytest

from conceptbag.errors import InputError
from conceptbag.represent.vector_files import check_opening, read_vectors

ROWS = "cat 1 -2.5\nno\u00a0one 3e-1 0\nété 0.5 4\n"
EXPECTED = {"cat": [1, -2.5], "été": [0.5, 4]}


def binary(end):
    rows = {"cat": (1, -2.5), "dog": (0, 1), "été": (0.5, 4)}.items()
    return b"3 2\n" + b"".join(f"{w} ".encode() + struct.pack("<2f", *v) + end for w, v in rows)


def read(path, contents):
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    assert check_opening(path) == 2
    return {word: vector.tolist() for word, vector in read_vectors(path, EXPECTED.__contains__)}


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("glove.txt", ROWS),
        ("a.vec", "3 2\n" + ROWS.replace("\n", " \n")),
        ("first rows.vec", "2000000 2\n" + ROWS),
        ("windows.vec", "\ufeff" + f"3 2\n\n{ROWS}\n".replace("\n", "\r\n")),
        ("tabs.txt", "\ufeff" + ROWS.replace(" ", "\t").rstrip()),
        ("blanks in words.txt", ROWS + ". . . 1 2\ncat food 7 7\n  8 8\n"),
        ("a.vec.gz", gzip.compress(ROWS.encode())),
        ("text.bin", "3 2\n" + ROWS),
        ("cut word.vec", (ROWS + "a 1 1\n" * 200).encode() + b"caf\xc3 1 1\n"),
        ("word2vec.bin", binary(b"\n")),
        ("gensim.vec.gz", gzip.compress(binary(b""))),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_every_form_gives_the_wanted_words(tmp_path, name, contents):
    assert read(tmp_path / name, contents) == EXPECTED


LATE = "a 1 1\n" * 200  # past the rows that are checked at once


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.vec", LATE + "dog 1\n", 'line 201 has 1 numbers after "dog", and should have 2'),
        ("a.vec", LATE + "dog 1 2 3\n", "line 201 has 3 numbers"),
        ("a.vec", LATE + "dog 1 NaN\n", 'line 201: the vector of "dog" holds NaN'),
        ("a.vec", LATE + "cat 1 1e99\n", "NaN or infinity"),
        ("a.vec", "3 4\n" + ROWS, "line 2 has 2 numbers .* should have 4"),
        ("a.vec", "cat 1,5 2,5\n", '"1,5" in place of a number'),
        ("a.csv", "cat,1,2\n", "line 1 gives no numbers"),
        ("a.vec", "", "holds no word vectors"),
        ("a.vec", "0 300\n", "holds no word vectors"),
        ("a.vec", ROWS.encode("latin-1"), "line 2 is not UTF-8"),
        ("a.vec", ROWS.encode("utf-16"), "neither text in UTF-8 nor"),
        ("a.vec.gz", gzip.compress(ROWS.encode())[:-9], "damaged or cut short"),
        ("a.bin", binary(b"\n")[:-3], "cut short at word 3"),
        ("a.bin", struct.pack("<2i", 793712314, 12), "whole fastText model"),
        ("a.vec.zip", "", "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_wrong_file_is_refused(tmp_path, name, contents, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, contents)
