"""The current record of each PMID, among NLM's baseline and update files or overlapping exports.

NLM's files count in the order of their names. A later record replaces the one with its PMID and
version, DeleteCitation removes that version, and PubMed shows the highest version that is left.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers.citations import Citation, Heading


class Revision(NamedTuple):
    pmid: str
    version: int
    file: str
    date: str  # as YYYYMMDD, or empty
    citation: Citation | None  # None if it is deleted


class _Rival(NamedTuple):
    file: str
    place: int
    version: int
    date: str
    content: int | None  # a hash; None for a deletion


def current_citations(
    revisions: Iterable[Revision], reader_input: ReaderInput
) -> Iterator[Citation]:
    """The last record may revise the first, so all wait on disk until it is read."""
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        contested = _spooled(revisions, spool)
        rivals = defaultdict(list)
        for place, (pmid, version, file, date, fields) in _unspooled(spool) if contested else ():
            if pmid in contested:
                rivals[pmid].append(
                    _Rival(file, place, version, date, fields and hash(str(fields)))
                )
        winners = {_winner(own, reader_input) for own in rivals.values()}
        for place, (pmid, *_, fields) in _unspooled(spool):
            if pmid not in contested or place in winners:
                citation = Citation._make(fields)
                yield citation._replace(headings=list(map(Heading._make, citation.headings)))


def _spooled(revisions: Iterable[Revision], spool: IO[str]) -> set[str]:
    """Write them, and give the PMIDs that are repeated or deleted."""
    seen, contested = set(), set()
    for revision in revisions:
        if revision.pmid in seen or revision.citation is None:
            contested.add(revision.pmid)
        seen.add(revision.pmid)
        spool.write(json.dumps(revision) + "\n")
    return contested


def _unspooled(spool: IO[str]) -> Iterator[tuple[int, list]]:
    spool.seek(0)
    return enumerate(map(json.loads, spool))


def _winner(rivals: list[_Rival], reader_input: ReaderInput) -> int | None:
    versions: dict[int, _Rival] = {}
    for rival in sorted(rivals):
        held = versions.get(rival.version)
        if rival.content is None:
            versions.pop(rival.version, None)
        # The names of a user's own exports say nothing of their age, but their dates do.
        elif not (held and rival.date and rival.date < held.date):
            versions[rival.version] = rival
    winner = versions[max(versions)] if versions else None
    for rival in rivals:
        if rival.content is None or rival is winner:
            continue
        if winner is None or rival.version > winner.version:
            reader_input.count("Records dropped because an update file deletes them")
        elif rival.content == winner.content:
            reader_input.count("Records dropped for repeating an earlier record's id")
        else:
            reader_input.count("Records replaced by a newer one with the same PMID")
    return winner.place if winner else None
