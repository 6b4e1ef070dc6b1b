"""Word vectors as word2vec, fastText and GloVe write them, read as a stream."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, count, islice
from pathlib import Path
from typing import IO

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.corpora.raw.files import holds_files, open_bytes
from conceptbag.errors import InputError

Rows = Generator[tuple[str, Floats], None, None]
Wanted = Callable[[str], bool]

_ENDINGS = (".vec", ".txt", ".bin", ".gz", ".zip", ".bz2", ".xz", ".tsv", ".csv", ".w2v", ".kv")
_HEADER = re.compile(r"\s*\d+\s+(\d{1,6})\s*", re.ASCII)  # the numbers of words and of dimensions
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_BLANKS = re.compile(r"[ \t]+")  # not str.split's, since words may hold other kinds of space
_UNDECODED = re.compile("[\udc80-\udcff]")
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_OPENING_BYTES, _OPENING_ROWS = 1 << 16, 100
_MOST_UNDECODED = 0.01  # of the words. word2vec cuts long ones in the middle of a character.
_FORM = "Each line should be a word and its numbers, with blanks between."


def names_a_file(model: str) -> bool:
    """Whether a model that is not there was meant as a path, and not as a name on the hub."""
    return model.lower().endswith(_ENDINGS) or model.startswith((".", "/", "~"))


def check_opening(path: Path) -> int:
    """Refuse what the first rows show to be wrong, and give the number of dimensions."""
    with closing(read_vectors(path, lambda _: True)) as rows:
        opening = list(islice(rows, _OPENING_ROWS))
    if not opening:
        raise InputError(f"{path} holds no word vectors. {_FORM}")
    return len(opening[0][1])


def read_vectors(path: Path, is_wanted: Wanted) -> Rows:
    """The wanted words with their vectors, in the file's order."""
    if holds_files(path):
        raise InputError(f"{path} is an archive. Unpack it, and name the file of word vectors.")
    with open_bytes(path) as stream:
        is_binary = _is_binary(path, stream.read(_OPENING_BYTES))
    with open_bytes(path) as stream:
        yield from (_binary_rows if is_binary else _text_rows)(path, stream, is_wanted)


def _is_binary(path: Path, opening: bytes) -> bool:
    """By the content, since word2vec writes either form under any name."""
    if opening.startswith(_FASTTEXT_MODEL):
        raise InputError(f"{path} is a whole fastText model. Name its .vec file.")
    first, second, *_ = *opening.removeprefix(codecs.BOM_UTF8).splitlines(), b"", b""
    if _HEADER.fullmatch(first.decode("latin-1")):
        is_text = re.fullmatch(rb"\S+(\s+[-+.\deE]+)+\s*", second)
        return not is_text and bool(_CONTROL.search(opening))
    if _CONTROL.search(first):
        raise InputError(
            f"{path} is neither text in UTF-8 nor in word2vec's binary form. Save it as one of "
            "those, as gensim's save_word2vec_format does."
        )
    return False


def _binary_rows(path: Path, stream: IO[bytes], is_wanted: Wanted) -> Rows:
    """After the header, each word has a blank, its floats, and from some programs a newline."""
    size = 4 * int(stream.readline().split()[1])
    for number in count(1):
        letters = bytearray()
        while (letter := stream.read(1)) not in (b" ", b""):
            letters += letter
        word, numbers = letters.strip().decode(errors="replace"), stream.read(size)
        if not word and not numbers:
            return
        if len(numbers) < size or not size:
            raise InputError(f"{path} is cut short at word {number:,}. Download it again.")
        if is_wanted(word):
            yield word, _finite(np.frombuffer(numbers, "<f4"), f"{path}, word {number:,}", word)


def _text_rows(path: Path, stream: IO[bytes], is_wanted: Wanted) -> Rows:
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
    lines: Iterator[tuple[int, str]]
    lines = ((number, line) for number, line in enumerate(text, 1) if not line.isspace())
    if not (first := next(lines, None)):
        return
    if header := _HEADER.fullmatch(first[1]):
        size = int(header[1])
    else:
        size, lines = len(_fields(first[1])) - 1, chain([first], lines)
    if not size:
        raise InputError(f"{path}, line {first[0]} gives no numbers. {_FORM}")
    number, undecoded = 0, []
    for number, line in lines:
        word, _, numbers = line.rstrip("\n \t").partition(" ")
        if not word.isascii() and _UNDECODED.search(word):
            undecoded.append(number)
            continue
        # Most rows are not wanted, and are only seen to be whole and to hold no "nan" or "inf".
        is_plain = numbers.count(" ") == size - 1 and "n" not in numbers and "N" not in numbers
        if word and is_plain and not is_wanted(word):
            continue
        if (row := _parsed(line, size, f"{path}, line {number:,}")) and is_wanted(row[0]):
            yield row
    if len(undecoded) > _MOST_UNDECODED * number:
        raise InputError(f"{path}, line {undecoded[0]:,} is not UTF-8 text. Save it as UTF-8.")


def _fields(line: str) -> list[str]:
    return _BLANKS.split(line.strip("\n \t"))


def _parsed(line: str, size: int, where: str) -> tuple[str, Floats] | None:
    """None for a word that is a blank or has blanks, as GloVe's ". . ." has. No term is such."""
    word, *numbers = _fields(line)
    is_blank = line[0] == " " and len(numbers) == size - 1 and _is_number(word)
    if is_blank or not all(map(_is_number, numbers[:-size])):
        return None
    if len(numbers) != size:
        raise InputError(
            f'{where} has {len(numbers):,} numbers after "{word[:40]}", and should have {size:,}. '
            "Mend the line, or download the file again."
        )
    try:
        with np.errstate(over="ignore"):
            vector = np.array(numbers, np.float32)
    except ValueError:
        wrong = next(field for field in numbers if not _is_number(field))
        raise InputError(f'{where} has "{wrong[:40]}" in place of a number. {_FORM}') from None
    return word, _finite(vector, where, word)


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _finite(vector: Floats, where: str, word: str) -> Floats:
    if not np.isfinite(vector).all():
        raise InputError(f'{where}: the vector of "{word}" holds NaN or infinity. Remove it.')
    return vector
