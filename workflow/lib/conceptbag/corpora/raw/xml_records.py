"""The records of an XML file that is too large to hold."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

from conceptbag.errors import InputError

SAFE_XML = {"resolve_entities": False, "load_dtd": False, "no_network": True}


def xml_records(stream: IO[bytes], name: str, *tags: str) -> Iterator[etree._Element]:
    """Each element with one of the tags. It is emptied when the next is asked for."""
    try:
        for _, record in etree.iterparse(stream, tag=tags, remove_comments=True, **SAFE_XML):
            yield record
            record.clear()
            while record.getprevious() is not None:
                del record.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error
