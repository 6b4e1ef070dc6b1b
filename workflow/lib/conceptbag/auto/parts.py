"""The parts of a text that the automatic model reads, such as its title's stems."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import regex

from conceptbag.arrays.kernels import Int32s, Int64s, Kernel, Uint32s
from conceptbag.arrays.matrices import Integers
from conceptbag.errors import InputError
from conceptbag.text.chunks import BETWEEN_WORDS, ChunkReader
from conceptbag.text.masking import masked_opening
from conceptbag.text.packed_words import PackedWords, code_points
from conceptbag.text.terms import Sequences, numbered
from conceptbag.text.tokenizer import Tokenizer, normal_form

TYPED_PARTS = ("chunks", "marks")

_PARTS = ("words", "title words", "stems", "title stems", "lead stems")
_WORDS, _TITLE_WORDS, _STEMS, _TITLE_STEMS, _LEAD_STEMS = range(len(_PARTS))
_OPENING_WORDS = 30  # of the lead, and at most of the title
_WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_TYPED_CHARACTERS = 2000

Parts = dict[str, Sequences]  # by the part's name, each with a sequence for every text


def text_parts(texts: Sequence[str], read_tokens: ChunkReader) -> Parts:
    """Texts and their titles, as all their words and as stems without stop words."""
    pieces = read_tokens(_first_lines_and_rests(texts))
    words, word_of = numbered(token.word for token in pieces.words)
    stems, stem_of = numbered(token.term for token in pieces.words)
    runs = np.arange(0, 2 * len(word_of) + 1, 2)
    parts = _parts(pieces, len(pieces.ids), runs, np.column_stack([word_of, stem_of]), words, stems)
    return parts | {name: parts[name].compacted() for name in ("title words", "title stems")}


class PackedParts:
    """Gives `text_parts` that serve only for counting terms, in a third of the time.

    Their words are packed, and may be listed twice or go unused, so that no Python code runs for a
    known word.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        stopped, stem = tokenizer.stopped, tokenizer.stem

        def packed(chunk: str) -> str:
            if chunk.isascii() and chunk.isalpha():  # as most are, which spares the tokenizer
                return f"{chunk}\0{'' if chunk.lower() in stopped else stem(chunk)}\0"
            return "".join([f"{word}\0{term or ''}\0" for word, term in tokenizer.tokens(chunk)])

        reading = tokenizer.mask, BETWEEN_WORDS, tokenizer.lowercase
        self._reader = ChunkReader(packed, *reading, join="".join)

    def __call__(self, texts: Sequence[str]) -> Parts:
        chunks = self._reader.chunks(_first_lines_and_rests(texts))
        letters = code_points("\1".join([*chunks.words, ""]))
        most, runs = len(letters) + 1, np.zeros(len(chunks.words) + 1, np.int64)
        starts, ends, numbers = np.empty(most, int), np.empty(most, int), np.empty(most, np.int32)
        _find_words(letters, len(letters), starts, ends, numbers, runs)
        words = PackedWords(letters, starts[: runs[-1]], ends[: runs[-1]])
        tokens = int((runs[1:] - runs[:-1]).take(chunks.ids).sum()) // 2
        return _parts(chunks, tokens, runs, numbers, words, words)


def _first_lines_and_rests(texts: Sequence[str]) -> Iterator[str]:
    return (piece for text in texts for piece in text.lstrip().partition("\n")[::2])


def _parts(
    pieces: Sequences, tokens: int, runs: Integers, numbers: Integers, words: Any, stems: Any
) -> Parts:
    """`pieces` has each text's first line, and then its rest.

    Their word i stands for `numbers[runs[i]:runs[i + 1]]`. That has two numbers for each token: its
    place in `words`, and its place in `stems` or -1.
    """
    texts, ends = len(pieces) // 2, np.zeros(len(_PARTS), np.int64)
    ids = np.empty((len(_PARTS), tokens + 1), np.int32)
    offsets = np.zeros((len(_PARTS), texts + 1), np.int64)
    _deal_tokens(pieces.ids, pieces.offsets, texts, runs, numbers, tokens + 1, ids, ends, offsets)
    return {
        name: Sequences(words if part < _STEMS else stems, ids[part, :end], offsets[part])
        for part, (name, end) in enumerate(zip(_PARTS, ends.tolist(), strict=True))
    }


def typed_parts(texts: Sequence[str], tokenizer: Tokenizer) -> Parts:
    """The texts as typed, with their punctuation and emoji.

    "chunks" are the runs between blanks, and "marks" are the words and the single signs.
    """
    most = _TYPED_CHARACTERS
    cut = (masked_opening(text, most) if tokenizer.mask else text[:most] for text in texts)
    openings = [normal_form(tokenizer.respelt(text)) for text in cut]
    return {
        "chunks": Sequences.of(map(str.split, openings)),
        "marks": Sequences.of(
            ["<start>", *marks, "<end>"] if marks else []
            for marks in map(_WORD_OR_MARK.findall, openings)
        ),
    }


def words_to_learn(texts: Sequence[str], read_tokens: ChunkReader) -> Parts:
    """`text_parts` of training texts, which are refused if they have no words."""
    parts = text_parts(texts, read_tokens)
    if not len(parts["words"].ids):
        raise InputError("The texts have no words to learn from.")
    return parts


def some_parts(parts: Parts, rows: Integers) -> Parts:
    """The parts of the texts in these rows."""
    return {name: part.take(rows).compacted() for name, part in parts.items()}


@Kernel
def _find_words(
    letters: Uint32s, count: int, starts: Int64s, ends: Int64s, numbers: Int32s, runs: Int64s
) -> None:
    """In `letters`, a 0 ends a word and a 1 a chunk's words. An empty word's number is -1."""
    word = run = start = 0
    for place in range(count):
        if letters[place] > 1:
            continue
        if letters[place] == 0:
            starts[word], ends[word], numbers[word] = start, place, word if start < place else -1
            word += 1
        else:
            run += 1
            runs[run] = word
        start = place + 1


@Kernel
def _deal_tokens(
    pieces: Int32s,
    piece_offsets: Int64s,
    texts: int,
    runs: Int64s,
    numbers: Int32s,
    room: int,
    ids: Int32s,
    ends: Int64s,
    offsets: Int64s,
) -> None:
    """Add each token to the parts that it is in. `ids` and `offsets` have a row for each part."""
    for text in range(texts):
        words = stems = 0
        for place in range(piece_offsets[2 * text], piece_offsets[2 * text + 2]):
            for token in range(runs[pieces[place]], runs[pieces[place] + 1], 2):
                word, stem = numbers[token], numbers[token + 1]
                _add(word, True, _WORDS, room, ids, ends)
                _add(stem, stem >= 0, _STEMS, room, ids, ends)
                if stems < _OPENING_WORDS:
                    is_title = words < _OPENING_WORDS and place < piece_offsets[2 * text + 1]
                    _add(word, is_title, _TITLE_WORDS, room, ids, ends)
                    _add(stem, is_title and stem >= 0, _TITLE_STEMS, room, ids, ends)
                    _add(stem, stem >= 0, _LEAD_STEMS, room, ids, ends)
                words, stems = words + 1, stems + (stem >= 0)
        for part in range(len(_PARTS)):
            offsets[part * (texts + 1) + text + 1] = ends[part]


def _add(number: int, is_in: bool, part: int, room: int, ids: Int32s, ends: Int64s) -> None:
    """It writes the number either way, since a branch would be unpredictable."""
    ids[part * room + ends[part]] = number
    ends[part] += is_in
