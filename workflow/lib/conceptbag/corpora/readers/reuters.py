"""Reuters-21578's SGML, which no XML parser takes, and the usual subsets of its ModApte split."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import as_lines, holds_files, members, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.errors import InputError

_STORY_START = re.compile(r"<REUTERS\b([^>]*)>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_TOPIC = re.compile(r"<D>(.*?)</D>")


class _Story(NamedTuple):
    document: Document
    has_body: bool


def read(reader_input: ReaderInput) -> Iterator[Document]:
    stories = list(_stories(reader_input))
    if not stories:
        raise InputError(f"{reader_input.source} holds no Reuters-21578 stories in .sgm files.")
    reader_input.records = len(stories)
    if reader_input.keep_all:
        return (story.document for story in stories)
    modapte = [story for story in stories if story.document.split]
    reader_input.count("Stories outside the ModApte split dropped", len(stories) - len(modapte))
    return iter(_subset(modapte, reader_input))


def _subset(stories: list[_Story], reader_input: ReaderInput) -> list[Document]:
    subset = reader_input.settings.subset
    documents = [story.document for story in stories]
    if subset == "ninety":
        train, test = (
            {label for each in documents if each.split == side for label in each.labels or ()}
            for side in ("train", "test")
        )
        documents = [each for each in _only(documents, train & test, reader_input) if each.labels]
        reader_input.count(
            "Stories dropped for having no topic that is in both train and test",
            len(stories) - len(documents),
        )
    elif subset in ("slides", "top10"):
        documents = [document for document, has_body in stories if has_body and document.labels]
        reader_input.count(
            "Stories dropped for having no topic or no body", len(stories) - len(documents)
        )
    if subset == "top10":
        sizes = Counter(label for each in documents for label in each.labels or ())
        documents = _only(documents, {label for label, _ in sizes.most_common(10)}, reader_input)
    reader_input.count(
        "Stories in no class, kept as negatives", sum(not d.labels for d in documents)
    )
    return documents


def _only(
    documents: list[Document], classes: set[str], reader_input: ReaderInput
) -> list[Document]:
    topics = {label for each in documents for label in each.labels or ()}
    reader_input.count("Topics left out of the classes", len(topics - classes))
    return [each._replace(labels=sorted(classes & set(each.labels or ()))) for each in documents]


def _stories(reader_input: ReaderInput) -> Iterator[_Story]:
    files = {}
    for name, stream in members(reader_input):
        if suffix(name) == ".sgm" or not holds_files(reader_input.file):
            with as_lines(stream, name, reader_input) as lines:
                files[name] = "".join(lines)
    for name, content in sorted(files.items()):
        pieces = _STORY_START.split(content)
        for tag, markup in zip(pieces[1::2], pieces[2::2], strict=True):
            attributes = dict(_ATTRIBUTE.findall(tag))
            if "</REUTERS>" not in markup or "NEWID" not in attributes:
                raise InputError(f"{name} has a story that is cut short or has no NEWID: {tag}")
            yield _story(attributes, markup)


def _story(attributes: dict[str, str], markup: str) -> _Story:
    side = attributes.get("LEWISSPLIT", "").lower()
    in_modapte = attributes.get("TOPICS") == "YES" and side in ("train", "test")
    body = _element("BODY", markup)
    # A story of unusual layout has its words straight inside TEXT.
    text = _element("TEXT", markup) if '<TEXT TYPE="UNPROC">' in markup else body
    document = Document(
        attributes["NEWID"],
        html.unescape(_element("TITLE", markup)),
        html.unescape(text),
        sorted(set(_TOPIC.findall(_element("TOPICS", markup)))),
        side if in_modapte else None,
    )
    return _Story(document, bool(body))


def _element(tag: str, markup: str) -> str:
    opened = markup.partition(f"<{tag}")[2].partition(">")[2]
    return opened.partition(f"</{tag}>")[0]
