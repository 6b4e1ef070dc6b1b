"""Records that are one paper, as when the exports of several databases are joined.

A record that is wrongly merged is never read, so each sign needs a second one to agree with it.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from urllib.parse import unquote

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_MARKUP = re.compile(r"</?(i|b|em|sub|sup|inf)>")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_TELLING_TITLE = 20  # letters, which "Editorial" and "Letter to the editor" do not reach
_MOST_COMPARED = 50  # earlier papers with the same title or DOI


def folded(text: str) -> str:
    """Without letter case or accents."""
    lower = text.casefold()
    return lower if lower.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", lower))


def doi_in(cell: str) -> str:
    """In one spelling, also from an address. It is empty if the cell has none."""
    found = _DOI.search(unquote(cell))
    return found[0].lower().rstrip(".,;") if found else ""


def first_copies(
    keys: Sequence[bytes], titles: Sequence[str], texts: Sequence[str], dois: Sequence[str] | None
) -> list[int]:
    """For each record, the place of the first that is the same, which may be its own.

    Records with the same key are the same. `dois` is None if the texts are no references: two
    messages may well have one subject line.
    """
    with_key: dict[bytes, int] = {}
    firsts = [with_key.setdefault(key, place) for place, key in enumerate(keys)]
    if dois is None:
        return firsts
    papers = _Papers(titles, texts, dois, firsts)
    with_sign: dict[Hashable, list[int]] = defaultdict(list)
    # In the order of the keys, so that the order of the file has no say.
    for place in sorted(range(len(keys)), key=lambda at: (keys[at], dois[at])):
        for sign in filter(None, (dois[place], "".join(_words(titles[place])))):
            for other in with_sign[sign][:_MOST_COMPARED]:
                papers.join_if_same(place, other)
            with_sign[sign].append(place)
    return list(map(papers.first, range(len(keys))))


class _Papers:
    """Sets of records. No set is joined with one that has another DOI."""

    def __init__(
        self, titles: Sequence[str], texts: Sequence[str], dois: Sequence[str], firsts: list[int]
    ) -> None:
        self._titles, self._texts, self._firsts = titles, texts, firsts
        self._dois = {first: doi for first, doi in zip(firsts, dois, strict=True) if doi}

    def first(self, place: int) -> int:
        while self._firsts[place] != place:
            place = self._firsts[place]
        return place

    def join_if_same(self, one: int, other: int) -> None:
        earlier, later = sorted((self.first(one), self.first(other)))
        dois = [self._dois[first] for first in (earlier, later) if first in self._dois]
        if earlier != later and len(set(dois)) < 2 and self._are_same(one, other, len(dois) == 2):
            self._firsts[later] = earlier
            self._dois.update((earlier, doi) for doi in dois)

    def _are_same(self, one: int, other: int, share_a_doi: bool) -> bool:
        titles = self._titles[one], self._titles[other]
        texts = self._texts[one], self._texts[other]
        if share_a_doi:  # as all the abstracts of one conference may do
            can_be_compared = all(titles) or all(texts)
            return not can_be_compared or _are_alike(*titles) or _are_alike(*texts)
        is_telling = len("".join(_words(titles[0]))) >= _TELLING_TITLE
        return _are_alike(*texts) if all(texts) else is_telling


def _are_alike(one: str, other: str) -> bool:
    """Whether most words of the shorter are in the longer."""
    fewer, more = sorted((set(_words(one)), set(_words(other))), key=len)
    return 2 * len(fewer & more) > len(fewer)


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub("", folded(html.unescape(text))))
