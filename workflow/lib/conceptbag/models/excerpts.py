"""The passage by which a very long text is scored, such as the abstract of a thesis.

A model that learned from abstracts finds a little of every class in a whole book. So it reads the
first passage that has substance: one that is like its training texts, and of which it is about as
sure as of the book's other passages. Title pages and acknowledgements are neither.
benchmarks/many_classes/long_documents.py measures it.
"""

import re
from collections.abc import Callable
from itertools import islice

import numpy as np
from scipy.sparse import csr_array, diags_array

from conceptbag.arrays.matrices import Floats, Matrix, is_sparse
from conceptbag.models.origin import Origin

# How familiar and how sure a model is of each text. Both are positive.
Judge = Callable[[list[str]], tuple[Floats, Floats]]

_ALWAYS_WHOLE = 10_000  # characters
_MOST_WORDS_IF_SHORT = 1000  # in 95% of the training texts
_CHARACTERS_A_WORD = 7
_FIRST_PASSAGES, _LATER_PASSAGES = 16, 8  # the later ones are spread over the rest
# A passage ends with a paragraph; failing that with a line, a sentence, or anywhere.
_PASSAGE = re.compile(
    r"""\S(?: .{200,3000}? \n\s{0,100}\n
            | .{200,3000}? [.!?。！？]\s{0,100}\n
            | .{1000,2000}? (?:[.!?]\s|[。！？])
            | .{0,2000} )""",
    re.DOTALL | re.VERBOSE,
)
_TITLE = re.compile(r"\s*+.{1,300}\n")
# The search starts under this line, if there is one near the start.
_ABSTRACT_HEADING = re.compile(
    r"""(?imx) ^[ \t#*]* (abstract | kurzfassung | zusammenfassung | résumé | resumen | resumo
        | riassunto | samenvatting | sammanfattning | sammendrag | tiivistelmä | аннотация)
        [ \t:*\r]* \n"""
)
_MOST_FRONT_MATTER = 10_000  # characters
_SAY_OF_WHOLE = 0.2  # enough for long posts to lose nothing; at a third, theses lose clearly
_STEEPNESS = 4
_EVEN_ODDS = 0.03  # of having substance, at this product of familiarity and relative sureness
_TELLING_CHARACTERS = 450  # a passage this long has a chance of 1 - 1/e to tell the subject


def longest_read_whole(origin: Origin | None) -> float:
    """In characters: twice the length of all but 1% of the training texts.

    There is no limit if those were long themselves, or if the model does not know their length.
    """
    if not (origin and origin.passages):
        return np.inf
    usual, longest = np.percentile(origin.passages.rough_lengths(), [95, 99])
    if usual > _MOST_WORDS_IF_SHORT:
        return np.inf
    return max(_ALWAYS_WHOLE, 2 * _CHARACTERS_A_WORD * longest)


def excerpt(text: str, judge: Judge) -> str:
    """The first passage with substance, under the text's title unless that makes it less sure."""
    # A title would lend substance to the front matter below it.
    title = found[0] if (found := _TITLE.match(text)) else ""
    heading = _ABSTRACT_HEADING.search(text, len(title), _MOST_FRONT_MATTER)
    if not (passages := _passages(text[heading.end() if heading else len(title) :])):
        return title.lstrip()
    familiarity, sureness = judge(passages)
    odds = (familiarity * sureness / np.median(sureness) / _EVEN_ODDS) ** _STEEPNESS
    lengths = np.array(list(map(len, passages)))
    tells = odds / (1 + odds) * -np.expm1(-lengths / _TELLING_CHARACTERS)
    # The chance of each passage to be the first that tells the subject.
    best = int(np.argmax(tells * np.cumprod([1, *(1 - tells[:-1])])))
    titled = title.lstrip() + passages[best]
    is_opening = best == 0 and not heading
    return titled if is_opening or judge([titled])[1][0] >= sureness[best] else passages[best]


def blended(probabilities: Matrix, rows: list[int], of_whole: Matrix) -> Matrix:
    """Give the whole texts a say in some rows, since not every text begins with its subject."""
    kept = np.ones(probabilities.shape[0], probabilities.dtype)
    kept[rows] -= _SAY_OF_WHOLE
    cells = (1 - kept[rows], (rows, np.arange(len(rows))))
    mixed = diags_array(kept) @ probabilities + csr_array(cells, (len(kept), len(rows))) @ of_whole
    return csr_array(mixed).sorted_indices() if is_sparse(mixed) else mixed


def _passages(text: str) -> list[str]:
    first = list(islice(_PASSAGE.finditer(text), _FIRST_PASSAGES))
    rest = range(first[-1].end() if first else 0, len(text))
    later = (_PASSAGE.search(text, start) for start in rest[:: 1 + len(rest) // _LATER_PASSAGES])
    return [found[0] for found in (*first, *later) if found]
