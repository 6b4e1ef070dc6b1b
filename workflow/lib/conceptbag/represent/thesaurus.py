"""`context: vocabulary`: a term as the thesaurus entries that it names, and their broader ones."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError
from conceptbag.represent.bag import Bag
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import term_reader
from conceptbag.text.tokenizer import Tokenizer

_SHARE_OF_PARENT = 0.5  # of its child's weight
_MOST_LEVELS = 12  # above an entry; the weight is negligible by then
# A word such as "disease" is in thousands of names, and would fill every document's row.
MOST_ENTRIES_A_TERM = 32


def entries_of_terms(bag: Bag, terms: Terms, thesaurus: Vocabulary, tokenizer: Tokenizer) -> Matrix:
    """The bag's terms by the entries that any of them has. A term in no name has a row of zeros."""
    names = [[name, *rest] for name, rest in zip(thesaurus.names, thesaurus.synonyms, strict=True)]
    stems = term_reader(tokenizer)(name for own in names for name in own)
    entries = np.repeat(np.arange(len(names)), list(map(len, names)))
    entry_of_name = eye_array(len(names), dtype=np.float32, format="csr")[entries]
    is_named = bag.rows_of(stems, terms, "counts").T @ entry_of_name > 0
    if not is_named.nnz:
        raise InputError(
            f"No term of the training documents is in any of the vocabulary's {len(names):,} "
            "names, so context: vocabulary finds no concept. Give a vocabulary in the texts' "
            "language, or use another context."
        )
    weights = _heaviest(csr_array(is_named, dtype=np.float32) @ _with_ancestors(thesaurus.broader))
    return weights[:, np.unique(weights.indices)]


def _with_ancestors(broader: Matrix) -> Matrix:
    """Entries by entries: 1 for the entry itself, and less for each step of the shortest way up."""
    weights = level = eye_array(broader.shape[0], dtype=np.float32, format="csr")
    for steps in range(1, _MOST_LEVELS + 1):
        level = (level @ broader > 0).astype(np.float32)
        weights = weights.maximum(level * _SHARE_OF_PARENT**steps)
    return weights


def _heaviest(weights: Matrix) -> Matrix:
    """Keep each row's largest values. Of equal ones, those of the earlier columns stay."""
    weights = weights.sorted_indices()
    for row in np.split(weights.data, weights.indptr[1:-1]):
        row[np.argsort(-row, kind="stable")[MOST_ENTRIES_A_TERM:]] = 0
    weights.eliminate_zeros()
    return weights
