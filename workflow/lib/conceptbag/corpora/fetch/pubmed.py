"""A PubMed query's records as one XML file, fetched in batches that outlast an interruption."""

import gzip
import os
import shutil
from pathlib import Path

from lxml import etree

from conceptbag.corpora.fetch.eutils import EUtilities
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.readers.medline import RECORD_TAGS, UNDELIVERED_TAG
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.io.progress import progress
from conceptbag.io.storage import atomic_path, write_text

MAX_PUBMED_RECORDS = 1_000_000

_MOST_IDS_A_SEARCH = 9_999
_HIGHEST_UID = 99_999_999
_BATCH_RECORDS = 200


def fetch_pubmed(reader_input: ReaderInput) -> None:
    email = reader_input.settings.email or os.environ.get("NCBI_EMAIL", "")
    if "@" not in email:
        raise ConfigError(
            f"NCBI asks for your e-mail address with each query. Set {reader_input.key('email')}, "
            "or NCBI_EMAIL in the environment."
        )
    service = EUtilities(email)
    parts = reader_input.file.with_name(reader_input.file.name + ".parts")
    id_file = parts / "ids.txt"
    if not id_file.exists():
        write_text(id_file, "\n".join(_search(service, reader_input)))
    ids = id_file.read_text().split()
    batches = {
        parts / f"{start}.xml": ids[start : start + _BATCH_RECORDS]
        for start in range(0, len(ids), _BATCH_RECORDS)
    }
    for file, batch in progress(batches.items(), "Fetching from PubMed", len(batches)):
        if not file.exists():
            write_text(file, _fetch_batch(service, batch))
    _join(list(batches), reader_input.file)
    shutil.rmtree(parts)


def _search(service: EUtilities, reader_input: ReaderInput) -> list[str]:
    query = " ".join(str(reader_input.settings.query).split())
    advice = f"Check {reader_input.key('query')}."
    reply = _ask_for_ids(service, query)
    # PubMed leaves out a term that it does not know, and so answers another question.
    if unknown := [str(fault.text) for fault in reply.iterfind("ErrorList/*")]:
        raise InputError(f"PubMed does not know {listing(unknown)} in the query. {advice}")
    # It drops a phrase that its index lacks, or looks for the words apart, and only warns.
    if lacking := [str(each.text) for each in reply.iterfind("WarningList/QuotedPhraseNotFound")]:
        raise InputError(
            f"PubMed did not find {listing(lacking)}, and so answered another query. Mend or "
            'remove it; a phrase that its index lacks can be written as "some words"[tiab:~0]. '
            + advice
        )
    count = _count(reply)
    if not count:
        raise InputError(f"PubMed finds no records for the query. {advice}")
    if count > MAX_PUBMED_RECORDS:
        raise LimitError(
            f"PubMed finds {count:,} records, and the limit is {MAX_PUBMED_RECORDS:,}. {advice}"
        )
    ids = _all_ids(service, query, reply, 1, _HIGHEST_UID)
    if len(ids) != count:
        raise InputError(
            f"PubMed counts {count:,} records for the query, but listed {len(ids):,}. "
            "Its index may have changed meanwhile, so run again."
        )
    return sorted(ids, key=int)


def _all_ids(
    service: EUtilities, query: str, reply: etree._Element, low: int, high: int
) -> set[str]:
    """All ids from `low` to `high`. A range with too many for one reply is asked for in halves."""
    if _count(reply) <= _MOST_IDS_A_SEARCH:
        return {str(each.text) for each in reply.iterfind("IdList/Id")}
    if high - low < _MOST_IDS_A_SEARCH:
        raise InputError("PubMed ignored a range of ids. Divide the query by year, into corpora.")
    middle = (low + high) // 2
    ids: set[str] = set()
    for start, end in ((low, middle), (middle + 1, high)):
        half = _ask_for_ids(service, f"({query}) AND {start}:{end}[UID]")
        ids |= _all_ids(service, query, half, start, end)
    return ids


def _ask_for_ids(service: EUtilities, term: str) -> etree._Element:
    return service.ask("esearch", term=term, retmax=str(_MOST_IDS_A_SEARCH))


def _count(reply: etree._Element) -> int:
    return int(reply.findtext("Count") or 0)


def _fetch_batch(service: EUtilities, ids: list[str]) -> str:
    """Each id's record as XML. One that is not delivered in two tries gets a mark instead."""
    records: dict[str, str] = {}
    for _ in range(2):
        if missing := [pmid for pmid in ids if pmid not in records]:
            reply = service.ask("efetch", id=",".join(missing), retmode="xml")
            for record in reply.iterchildren(*RECORD_TAGS):
                markup = etree.tostring(record, encoding="unicode", with_tail=False)
                records[record.findtext("*/PMID")] = markup
    return "".join(records.get(pmid, f'<{UNDELIVERED_TAG} PMID="{pmid}"/>') + "\n" for pmid in ids)


def _join(batches: list[Path], target: Path) -> None:
    """The file holds no time, so fetching the same records again reruns nothing."""
    with atomic_path(target) as scratch, gzip.GzipFile(scratch, "wb", 4, mtime=0) as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n')
        for batch in batches:
            file.write(batch.read_bytes())
        file.write(b"</PubmedArticleSet>\n")
