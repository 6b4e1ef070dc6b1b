"""The tree of Medical Subject Headings, in which a heading can have several places."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from conceptbag.corpora.files import open_bytes
from conceptbag.errors import InputError

_TREE_NUMBER = re.compile(r"[A-Z]\d+(\.\d+)*")


@dataclass(frozen=True)
class MeshTree:
    headings: dict[str, str]  # By tree number.
    numbers: dict[str, list[str]]  # By case-folded heading.

    def places(self, heading_or_number: str) -> list[str]:
        name = heading_or_number.strip()
        if name.upper() in self.headings:
            return [name.upper()]
        return self.numbers.get(name.casefold(), [])


def read_tree(path: Path) -> MeshTree:
    """Read NLM's `Heading;number` lines, plain or gzipped."""
    with open_bytes(Path(path)) as stream:
        try:
            lines = stream.read().decode("utf-8-sig").splitlines()
        except UnicodeError:
            raise InputError(f"The MeSH tree {path} is not UTF-8 text. Save it as such.") from None
    tree = MeshTree({}, {})
    for line_number, line in enumerate(lines, 1):
        heading, _, number = (part.strip() for part in line.rpartition(";"))
        if heading and _TREE_NUMBER.fullmatch(number):
            tree.headings[number] = heading
            tree.numbers.setdefault(heading.casefold(), []).append(number)
        elif line.strip():
            raise InputError(
                f"Line {line_number} of {path} is not a heading and a tree number, such as "
                '"Myocarditis;C14.280.238.625".'
            )
    return tree


def subtree_classes(tree: MeshTree, roots: Iterable[str], depth: int | None) -> dict[str, set[str]]:
    """For each case-folded heading at or below the root numbers, the classes it counts as."""
    classes: dict[str, set[str]] = {}
    for root in roots:
        levels = None if depth is None else root.count(".") + 1 + depth
        for number, heading in tree.headings.items():
            if number == root or number.startswith(root + "."):
                ancestor = ".".join(number.split(".")[:levels])
                classes.setdefault(heading.casefold(), set()).add(
                    tree.headings.get(ancestor, heading)
                )
    return classes


def tree_distance(tree: MeshTree, heading_a: str, heading_b: str) -> int | None:
    """The fewest edges between two headings; None if one is unknown or they share no category.

    A category, such as C for diseases, is the parent of its top numbers C01, C04 and so on.
    """
    paths_a, paths_b = (
        [
            {number[0], *accumulate(number.split("."), "{}.{}".format)}
            for number in tree.places(heading)
        ]
        for heading in (heading_a, heading_b)
    )
    distances = [len(a ^ b) for a in paths_a for b in paths_b if a & b]
    return min(distances, default=None)
