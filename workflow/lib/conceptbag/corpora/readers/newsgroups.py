"""Usenet posts in a folder a group. Headers give the group away, so only the subject is kept."""

import re
from collections.abc import Iterator

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers.folders import class_files

_HEADER = re.compile(r"^([\w-]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)
_ADDRESS = re.compile(r"(?<![^\s<(])[^\s<>()@]+@[^\s<>()]+")
_REPLY = re.compile(r"^(re(\^?\d+)?:\s*)+", re.IGNORECASE)
_BINARY_LINE = re.compile(r"^[^ \t\n]{51,}$\n?", re.MULTILINE)


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.keep_all:
        return (_as_post(file, *_parse(file.text)) for file in class_files(reader_input))
    files = list(class_files(reader_input))
    reader_input.records = len(files)
    groups = {label for file in files for label in file.labels or ()}
    posts: dict[str, Document] = {}
    for file in files:
        headers, body = _parse(file.text)
        if reader_input.settings.drop_binary_lines:
            body, dropped = _BINARY_LINE.subn("", body)
            reader_input.count("Lines of over 50 characters with no blank dropped", dropped)
        post = _as_post(file, headers, body)._replace(
            group=_group(headers, reader_input.settings.group), date=headers.get("date")
        )
        # A published split counts files, so its posts stay as they are filed.
        if post.split or post.labels is None:
            posts[post.id] = post
            continue
        message_id = headers.get("message-id") or post.id
        if message_id in posts:
            reader_input.count("Copies of a cross-post, merged into one document by Message-ID")
        first = posts.get(message_id, post)
        addressed = groups.intersection(re.split(r"[,\s]+", headers.get("newsgroups", "")))
        labels = addressed.union(post.labels, first.labels or ())
        posts[message_id] = first._replace(labels=sorted(labels))
    return iter(posts.values())


def _as_post(file: Document, headers: dict[str, str], body: str) -> Document:
    return file._replace(title=headers.get("subject", ""), text=body)


def _group(headers: dict[str, str], kind: str | None) -> str:
    """A thread is the posts with one subject."""
    if kind == "author":
        sender = headers.get("from", "")
        return next(iter(_ADDRESS.findall(sender)), sender)
    return _REPLY.sub("", headers.get("subject", ""))


def _parse(post: str) -> tuple[dict[str, str], str]:
    post = post.lstrip("\n")
    if not _HEADER.match(post) and not post.startswith("From "):
        return {}, post
    head, _, body = post.partition("\n\n")
    # Reversed, so that the first of a repeated header holds.
    return {key.lower(): value.strip() for key, value in reversed(_HEADER.findall(head))}, body
