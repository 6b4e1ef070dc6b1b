"""PubMed's XML with each article cut down to its PMID, title and abstract, before it is parsed.

Those are all that labelling reads. Authors, headings and references are most of a record, and a
search of its bytes passes over them far sooner than a parser would.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import IO

_BLOCK_BYTES = 1 << 18
_LONGEST_ARTICLE = 1 << 24  # bytes
_END = b"</PubmedArticle>"
_OPENING = re.compile(rb"<PubmedArticle>\s*<MedlineCitation\b[^<]*<PMID\b[^<]*</PMID>")
_HIDES_TAGS = re.compile(rb"<!(?:--|\[)")  # a comment or CDATA


class TrimmedArticles:
    """A stream for a parser. Whatever is not laid out as NLM's articles are passes unchanged."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._blocks = filter(None, _trimmed_blocks(stream))

    def read(self, size: int) -> bytes:
        return next(self._blocks, b"")


def _trimmed_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    blocks, rest = iter(partial(stream.read, _BLOCK_BYTES), b""), b""
    for block in blocks:
        rest += block
        if len(rest) > _LONGEST_ARTICLE or _HIDES_TAGS.search(rest):
            break
        *articles, rest = rest.split(_END)
        yield _END.join([*map(_trimmed, articles), b""])
    yield rest
    yield from blocks


def _trimmed(record: bytes) -> bytes:
    """`record` ends before its closing tag. Its lines stay, so that a message can name one."""
    if not (opening := _OPENING.search(record)):
        return record
    article = record.find(b"<Article ", opening.end())
    inside = record.find(b">", article) + 1
    title = record.find(b"<ArticleTitle>", inside)
    end = record.find(b"</Abstract>", inside) + len(b"</Abstract>")
    if end < len(b"</Abstract>"):
        end = record.find(b"</ArticleTitle>", inside) + len(b"</ArticleTitle>")
    if not 0 < article < title < end:
        return record
    head = record[: opening.end()] + record[article:inside]
    lines_before = record.count(b"\n", 0, title) - head.count(b"\n")
    closing = b"</Article></MedlineCitation>" + b"\n" * record.count(b"\n", end)
    return head + b"\n" * lines_before + record[title:end] + closing
