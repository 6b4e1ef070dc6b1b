"""Parts of a text, such as its title's stems, and views: the terms that are counted in one part."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from statistics import median

import numpy as np
import regex

from conceptbag.arrays.matrices import Floats, Integers, Matrix, row_sizes, stack_sparse_rows
from conceptbag.artifacts import Artifact
from conceptbag.errors import InputError
from conceptbag.represent.weighting import term_frequency
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import BETWEEN_WORDS, ChunkReader
from conceptbag.text.hashing import Hashes, check_hashes, has_several_words
from conceptbag.text.masking import masked_opening
from conceptbag.text.packed_words import PackedWords, code_points
from conceptbag.text.term_index import TermIndex, counts_side_by_side, hashes_in
from conceptbag.text.terms import Sequences, document_frequencies, sizes_of
from conceptbag.text.tokenizer import Token, Tokenizer, normal_form

_OPENING_WORDS = 30  # of the lead, and at most of the title
_PAIR_EMPHASIS = 0.6
_BATCH = 5000
_VOCABULARY_SAMPLE = 30_000  # documents; n-grams that so many lack are too rare to learn from
_WORD_OR_MARK = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_TYPED_CHARACTERS = 2000
_SHORT_TEXT = 400  # characters
_MOST_SHORT_TEXTS = 250_000  # past this, their members take too much time and memory
_TYPED_PARTS = ("chunks", "marks")

Parts = dict[str, Sequences]  # by the part's name, each with a sequence for every text


def text_parts(texts: Sequence[str], read_tokens: ChunkReader) -> Parts:
    """Texts and their titles, as all their words and as stems without stop words."""
    pieces = _cut_at_title(read_tokens(_first_lines_and_rests(texts)))
    return _parts(pieces.mapped(attrgetter("word")), pieces.mapped(attrgetter("term")))


class PackedParts:
    """Gives `text_parts` that serve only for counting terms, in a third of the time.

    Their words are packed, and may be listed twice, so that no Python code runs for a known word.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        def pack(tokens: Iterable[Token]) -> str:
            return "".join([f"{word}\0{term or ''}\0" for word, term in tokens])

        self._reader = ChunkReader(tokenizer.tokens, tokenizer.mask, BETWEEN_WORDS, pack)

    def __call__(self, texts: Sequence[str]) -> Parts:
        chunks = self._reader.chunks(_first_lines_and_rests(texts))
        letters = code_points("".join(chunks.words))
        ends = (letters == 0).nonzero()[0]  # of a token's word, then of its stem, and so on
        starts = np.concatenate([[0], ends + 1])[:-1]
        sizes = ends.searchsorted(np.concatenate([[0], sizes_of(chunks.words).cumsum()])) // 2
        words = PackedWords(letters, starts[::2].copy(), ends[::2].copy())
        pieces = _cut_at_title(
            chunks.replaced(words, np.arange(len(words)), sizes[1:] - sizes[:-1])
        )
        has_stem = starts[1::2] < ends[1::2]
        stems = PackedWords(letters, starts[1::2][has_stem], ends[1::2][has_stem])
        return _parts(pieces, pieces.replaced(stems, np.arange(len(stems)), has_stem))


def _first_lines_and_rests(texts: Sequence[str]) -> Iterator[str]:
    return (piece for text in texts for piece in text.lstrip().partition("\n")[::2])


def _cut_at_title(pieces: Sequences) -> Sequences:
    """Move what a first line has beyond a title's length to the rest of its text."""
    offsets = pieces.offsets
    offsets[1::2] = np.minimum(offsets[1::2], offsets[:-1:2] + _OPENING_WORDS)
    return pieces


def _parts(words: Sequences, stems: Sequences) -> Parts:
    """Both have each text as two pieces: its title, and the rest."""
    parts, titles = {}, np.arange(0, len(words), 2)
    for name, pieces in {"words": words, "stems": stems}.items():
        parts[name] = Sequences(pieces.words, pieces.ids, pieces.offsets[::2].copy())
        parts[f"title {name}"] = pieces.take(titles).compacted()
    return parts | {"lead stems": parts["stems"].first(_OPENING_WORDS)}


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


def are_short(texts: Sequence[str]) -> bool:
    """Whether the texts are short and few enough to be read as typed, too."""
    return len(texts) <= _MOST_SHORT_TEXTS and median(map(len, texts)) <= _SHORT_TEXT


@dataclass(frozen=True)
class View(Artifact):
    """A vocabulary of hashed terms, and the part of a text in which they are counted."""

    part: str
    word_ngrams: int
    char_ngrams: str | None
    hashes: Hashes  # of each column's term

    def __post_init__(self) -> None:
        check_hashes(self.hashes)

    @classmethod
    def fit(
        cls, parts: Parts, part: str, terms: Terms, most_terms: int, least_documents: int = 1
    ) -> "View":
        """Keeps the terms that most documents have; n-grams need two documents."""
        documents, least = parts[part], least_documents if terms == Terms() else 2
        if least > 1 and len(documents) > _VOCABULARY_SAMPLE:
            rng = np.random.default_rng(0)
            sample = rng.choice(len(documents), _VOCABULARY_SAMPLE, replace=False)
            documents = documents.take(sample).compacted()
        hashes = hashes_in(documents, terms, least)
        frequencies = document_frequencies(TermIndex(hashes, terms).counts(documents))
        is_pair = has_several_words(hashes)
        least_each = np.where(is_pair, least, 1) if terms.word_ngrams > 1 else least
        # Ties stay in the order of their hashes, which tells nothing of the texts.
        ranked = np.lexsort((is_pair, -frequencies))
        kept = ranked[(frequencies >= least_each)[ranked]][:most_terms]
        return cls(part, terms.word_ngrams, terms.char_ngrams, hashes[kept])

    @property
    def is_typed(self) -> bool:
        return self.part in _TYPED_PARTS

    @cached_property
    def _index(self) -> TermIndex:
        return TermIndex(self.hashes, Terms(self.word_ngrams, self.char_ngrams))

    def counts(self, parts: Parts) -> Matrix:
        return self._index.counts(parts[self.part])

    def emphasis(self) -> Floats:
        """A weight for each term, by which a pair of words counts for less than a word."""
        return np.where(has_several_words(self.hashes), _PAIR_EMPHASIS, 1)


def term_frequencies(views: Sequence[View], parts: Parts) -> Matrix:
    """Texts by the terms of all the views, side by side."""
    return term_frequency(counts_side_by_side([(view._index, parts[view.part]) for view in views]))


def known_terms(views: Sequence[View], rows: Matrix) -> Integers:
    """How many terms each row has. Typed ones do not count, since any text has some of them."""
    counted = [not view.is_typed for view in views]
    if all(counted) or not any(counted):
        return row_sizes(rows) * counted[0]
    is_counted = np.repeat(counted, [len(view.hashes) for view in views])
    return np.diff(np.append(0, np.cumsum(is_counted[rows.indices]))[rows.indptr])


def training_rows(views: Sequence[View], parts: Parts, workers: Executor | None = None) -> Matrix:
    """`term_frequencies` with sorted columns, made a batch at a time to bound the memory."""
    read = {view.part: parts[view.part] for view in views}
    count = len(read[views[0].part])

    def block(start: int) -> Matrix:
        rows = np.arange(start, min(start + _BATCH, count))
        batch = some_parts(read, rows) if count > _BATCH else read
        return term_frequencies(views, batch).sorted_indices()

    starts = range(0, max(count, 1), _BATCH)
    return stack_sparse_rows((workers.map if workers else map)(block, starts))
