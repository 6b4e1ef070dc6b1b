"""Which files make up a network in ONNX form, found without the library onnx."""

import mmap
import posixpath
import re
from pathlib import Path

from conceptbag.errors import InputError
from conceptbag.represent.encoding.files import EncoderFiles

_GRAPHS = ("onnx/model.onnx", "model.onnx")
# A tensor kept in another file has the entry {key: "location", value: the file}. In protobuf's
# wire form each string follows its field's tag and its length, here of one byte or two.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x01-\x7f]|[\x80-\xff][\x01-\x7f])")


def has_graph(files: EncoderFiles, subfolder: str) -> bool:
    names = set(files.names)
    return f"{subfolder}tokenizer.json" in names and any(subfolder + g in names for g in _GRAPHS)


def needed_files(files: EncoderFiles, subfolder: str) -> list[str]:
    """The tokenizer, the graph, and then any files that hold the graph's weights."""
    if not has_graph(files, subfolder):
        raise InputError(
            f"The encoder {files.model} needs tokenizer.json, and model.onnx or onnx/model.onnx."
        )
    graph = next(subfolder + name for name in _GRAPHS if subfolder + name in files.names)
    weights = [
        posixpath.normpath(posixpath.join(posixpath.dirname(graph), location))
        for location in _external_locations(files.path(graph))
    ]
    if missing := [name for name in weights if name not in files.names]:
        raise InputError(
            f"The encoder {files.model} lacks {missing[0]}, which holds weights of {graph}. "
            "Download it too."
        )
    return [f"{subfolder}tokenizer.json", graph, *weights]


def mixes_texts(graph: Path) -> bool:
    """Whether other texts of a batch change a text's vector, as with dynamic quantisation."""
    with graph.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(b"DynamicQuantize") >= 0


def _external_locations(graph: Path) -> list[str]:
    if not graph.stat().st_size:
        return []
    locations = set()
    with graph.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start, size in [(match.end(), match[1]) for match in _LOCATION.finditer(data)]:
            length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(size))
            locations.add(data[start : start + length].decode(errors="replace"))
    return sorted(locations)
