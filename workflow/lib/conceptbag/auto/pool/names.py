"""What the classes' names alone say of each unlabelled text.

Texts that hold a class's name are its first examples, as in LOTClass (Meng et al. 2020). The class
is then the mean of their concept vectors, so it also reaches texts that never name it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import regex
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, squared, unit_rows
from conceptbag.auto.parts import Parts
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import BothSets, naive_bayes, of_unit_spread
from conceptbag.represent.weighting import scale_columns

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}']+")
_CODE = regex.compile(r"[A-Za-z]|.*\d.*")
_CATCH_ALL = regex.compile(
    r"(all |any |some|any|every)?(others?|thing else|misc|miscellaneous|none of (the above|these))"
    r"|sonstiges?|andere|autres?|divers|otr[oa]s?|outr[oa]s?|altro|overige?|övrigt|muu|другое|其他",
    regex.IGNORECASE,
)
FEW_HOLDERS = 4  # texts

_HOLDS = 0.1  # the sureness from which a text counts as holding a name
_MOST_NAMES = 30  # of one class
# Enough to find a name by: a share of its words' weight, and of its spelling in one text.
_LEAST_FOUND, _LEAST_SPELT = 0.15, 0.5
# Such a class starts with the texts that fit the names least: a share of all, or all under a score.
_CATCH_ALL_SHARE, _CATCH_ALL_SCORE = 0.1, 0.8
# The say of each kind of evidence, beside 1 for the mean concepts of the texts that hold the name.
_OWN_CONCEPTS, _WORDS_OF_HOLDERS, _OWN_EMBEDDING, _EMBEDDINGS_OF_HOLDERS = 0.3, 0.7, 7, 1.5


def words_of_name(name: str) -> list[str]:
    """Without numbers, codes and single letters."""
    return [word for word in _WORD.findall(name) if not _CODE.fullmatch(word)]


def are_readable(names: Sequence[Sequence[str]]) -> list[bool]:
    """Whether each class's name and synonyms have a word that not all classes have."""
    sets = [{word.casefold() for name in own for word in words_of_name(name)} for own in names]
    shared = set.intersection(*sets) if len(sets) > 1 else set()
    return [bool(own - shared) for own in sets]


class Wordings(NamedTuple):
    """The classes' names, synonyms and descriptions in one list."""

    texts: list[str]
    owners: Integers  # each text's class
    is_catch_all: Booleans  # for each class: whether it is called "other" or the like

    @classmethod
    def of(cls, names: Sequence[Sequence[str]]) -> Self:
        """Among classes that are named in words, a code such as 2FA is a name too."""
        readable = np.array(are_readable(names), bool)
        is_catch_all = np.array([_CATCH_ALL.fullmatch(own[0].strip()) for own in names], bool)
        is_named = (readable | (2 * readable.sum() > len(names))) & ~is_catch_all
        pairs = [
            (" ".join(_WORD.findall(name)), owner)
            for owner in np.flatnonzero(is_named).tolist()
            for name in names[owner][:_MOST_NAMES]
        ]
        owners = np.array([owner for _, owner in pairs], int)
        return cls([text for text, _ in pairs], owners, is_catch_all)

    def by_class(self, rows: Matrix) -> Matrix:
        """The unit sum of each class's rows, from a row for each wording."""
        places = (self.owners, np.arange(len(self.owners)))
        shape = (len(self.is_catch_all), len(self.owners))
        return unit_rows(csr_array((np.ones(shape[1], np.float32), places), shape) @ rows)


@dataclass(frozen=True)
class PoolNames:
    """The classes' names as examples, and as a teacher of the pool. No label has a part in them."""

    rows: Matrix  # classes by the pool's terms
    embeddings: Floats | None  # of the classes
    is_named: Booleans  # for each class
    is_found: Booleans  # whether the pool has anything to say of the class's name
    is_seldom: Booleans  # whether all that it has to say rests on a few texts
    scores: Floats  # the labelled texts and then the pool, by classes; of unit spread

    @classmethod
    def fit(
        cls,
        wordings: Wordings,
        parts: Parts,
        space: PoolSpace,
        labelled: Matrix,
        vectors: BothSets | None,
        embed: Callable[[Sequence[str]], Floats] | None,
    ) -> Self:
        """`parts` are the wordings'. `labelled` are rows in the space, which are only scored."""
        own = unit_rows(scale_columns(space.frequencies(parts), space.name_scale))
        rows, holders = wordings.by_class(own), _holders(wordings, own, space)
        is_named = (np.diff(rows.indptr) > 0) | wordings.is_catch_all
        is_found: Booleans = holders.sum(axis=0) > 0
        is_seldom = is_found & (vectors is None)
        is_seldom &= (holders > _HOLDS).sum(axis=0) < FEW_HOLDERS
        terms, topics = BothSets(rows, space.rows), space.topics
        bayes = terms.standardised(
            naive_bayes(terms, np.diag(is_named.astype(np.float32)), holders)
        )[0]
        texts = np.vstack([topics.of(labelled), topics.pool])
        evidence = [
            (1, _centred(texts @ unit_rows(holders.T @ topics.pool).T)),
            (_OWN_CONCEPTS, _centred(texts @ (topics.of(rows) * is_found[:, None]).T)),
            (_WORDS_OF_HOLDERS, np.vstack([bayes(labelled), bayes(space.rows)])),
        ]
        embeddings = None
        if vectors and embed:
            embeddings = wordings.by_class(embed(wordings.texts))
            evidence += _by_encoder(vectors, embeddings, holders)
            is_found = is_found | embeddings.any(axis=1)
        scores = np.sum([say * own for say, own in evidence], axis=0)
        if is_found.any():
            scores = scores / max(scores[:, is_found].std(), 1e-6)
            scores[:, ~is_found] = scores[:, is_found].min()
            poor = np.quantile(scores.max(axis=1), _CATCH_ALL_SHARE)
            scores[:, wordings.is_catch_all] = max(poor, _CATCH_ALL_SCORE)
            is_found = is_found | wordings.is_catch_all
        return cls(rows, embeddings, is_named, is_found, is_seldom, scores.astype(np.float32))


def _holders(wordings: Wordings, rows: Matrix, space: PoolSpace) -> Floats:
    """Texts by classes: how surely a text holds the class's name and no other's, from 0 to 1."""
    pool, shares, present = space.rows, squared(rows).T.tocsr(), space.rows.sign()
    sureness = np.zeros((pool.shape[0], len(wordings.is_catch_all)), np.float32)
    held, cosines = (present @ shares).tocsc(), (pool @ rows.T).tocsc()
    has_words = _has_words(wordings, rows, space)
    for place, owner in enumerate(wordings.owners.tolist()):
        share, cosine = (each[:, [place]].toarray()[:, 0] for each in (held, cosines))
        if has_words[place] or share.max() > _LEAST_SPELT:
            own = (share / share.max()) ** 3 * np.sqrt(cosine)
            sureness[:, owner] = np.maximum(sureness[:, owner], own)
    sureness *= sureness / (sureness.sum(axis=1, keepdims=True) + 1e-9)
    return sureness / (sureness.max(axis=0) + 1e-9)


def _has_words(wordings: Wordings, rows: Matrix, space: PoolSpace) -> Booleans:
    """For each wording: whether the pool has much of it, or a stem that no other class has."""
    in_pool, shares = space.rows.sum(axis=0) > 0, squared(rows)
    is_word = np.arange(len(in_pool)) < space.word_columns
    is_stem = np.arange(len(in_pool)) < space.stem_columns
    is_own = wordings.by_class(rows).sign().sum(axis=0) == 1
    has_much = shares @ (in_pool & is_word) > _LEAST_FOUND * (shares @ is_word)
    return has_much | (shares @ (in_pool & is_stem & is_own) > 0)


def _by_encoder(vectors: BothSets, names: Floats, holders: Floats) -> list[tuple[float, Floats]]:
    """The say and the scores of the names' embeddings, and of those of the texts that hold them."""
    texts = unit_rows(np.vstack([vectors.labelled, vectors.pool]) - vectors.pool.mean(axis=0))
    is_named = names.any(axis=1, keepdims=True)
    cosines = texts @ unit_rows((names - names.mean(axis=0, where=is_named)) * is_named).T
    # A name that many texts are like would take them from its neighbours.
    cosines = _centred(cosines) / np.sqrt(cosines.std(axis=0) + 1e-6)
    of_holders = texts @ unit_rows(holders.T @ texts[len(vectors.labelled) :]).T
    return [(_OWN_EMBEDDING, _centred(cosines)), (_EMBEDDINGS_OF_HOLDERS, _centred(of_holders))]


def _centred(scores: Floats) -> Floats:
    return of_unit_spread(scores - scores.mean(axis=0))
