"""Requests to NCBI's E-utilities, paced and retried as NCBI asks."""

import os
import re
from time import monotonic, sleep
from typing import Any

import requests
from lxml import etree
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.xml_records import SAFE_XML
from conceptbag.errors import InputError

_ADDRESS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
_ATTEMPTS = 6
_TIMEOUT_SECONDS = 120
_LONGEST_WAIT_SECONDS = 300
_REPLY_ROOTS = {"esearch": "eSearchResult", "efetch": "PubmedArticleSet"}
# EFetch reports the faults of the servers behind it with status 400, as it does a bad request.
_OWN_FAULT = re.compile(
    r"<ERROR>([^<]*(?:time[d ]*out|empty response|proxy_stream|failed to connect)[^<]*)", re.I
)


class _TransientError(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(reason)
        self.wait = min(int(retry_after), _LONGEST_WAIT_SECONDS) if retry_after.isdecimal() else 0


def _seconds_to_wait(state: Any) -> float:
    """Twice as long after each failure, or as long as the server asks."""
    return max(2 ** (state.attempt_number - 1), state.outcome.exception().wait)


class EUtilities:
    def __init__(self, email: str) -> None:
        self._address = os.environ.get("CONCEPTBAG_EUTILS_URL", _ADDRESS).rstrip("/")
        self._key = os.environ.get("NCBI_API_KEY", "").strip()
        self._fields = {"db": "pubmed", "tool": "conceptbag", "email": email}
        if self._key:
            self._fields["api_key"] = self._key
        # A little under NCBI's 10 and 3 a second, since requests do not arrive evenly.
        self._interval = 0.11 if self._key else 0.35
        self._next_request = 0.0

    def ask(self, utility: str, **fields: str) -> etree._Element:
        """Send a request to esearch or efetch, and return the root of its XML reply."""
        retrying = Retrying(
            sleep=sleep,
            stop=stop_after_attempt(_ATTEMPTS),
            wait=_seconds_to_wait,
            retry=retry_if_exception_type(_TransientError),
            reraise=True,
        )
        try:
            return retrying(self._post, utility, fields)
        except _TransientError as fault:
            raise InputError(
                f"PubMed failed {_ATTEMPTS} times in a row: {fault}. Run again to go on from where "
                "it stopped, or save the results from PubMed's site and read them with format: "
                "medline."
            ) from None

    def _post(self, utility: str, fields: dict[str, str]) -> etree._Element:
        sleep(max(0.0, self._next_request - monotonic()))
        self._next_request = monotonic() + self._interval
        # POST takes long id lists, and keeps the key out of addresses and so out of logs.
        try:
            response = requests.post(
                f"{self._address}/{utility}.fcgi", self._fields | fields, timeout=_TIMEOUT_SECONDS
            )
        except requests.RequestException:
            raise _TransientError("the connection failed") from None
        status = response.status_code
        if status == 429 or status >= 500:
            raise _TransientError(f"HTTP {status}", response.headers.get("Retry-After", ""))
        if status == 400 and (fault := _OWN_FAULT.search(response.text)):
            raise _TransientError(self._quoted(fault[1]))
        if status != 200:
            raise InputError(
                f"PubMed refused the request with HTTP {status}: {self._quoted(response.text)}. "
                "Check the query, and NCBI_API_KEY if it is set."
            )
        try:
            root = etree.fromstring(response.content, etree.XMLParser(**SAFE_XML))
        except etree.XMLSyntaxError:
            stated = re.search(r'"error"\s*:\s*"([^"]*)', response.text, re.IGNORECASE)
            reason = self._quoted(stated[1]) if stated else "an empty or broken reply"
            raise _TransientError(reason) from None
        if root.tag != _REPLY_ROOTS[utility] or root.find("ERROR") is not None:
            raise _TransientError(self._quoted(root.findtext("ERROR") or "".join(root.itertext())))
        return root

    def _quoted(self, reply: str) -> str:
        """The start of a reply, without the API key, which NCBI's errors repeat."""
        return one_line(reply.replace(self._key, "[key]") if self._key else reply)[:200]
