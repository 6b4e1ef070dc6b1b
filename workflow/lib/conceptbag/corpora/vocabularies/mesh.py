"""The tree of Medical Subject Headings, in which a heading can have several places."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.vocabularies.entry import Entry
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.errors import InputError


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
    """Read NLM's `Heading;number` lines or its descriptor XML, plain or gzipped."""
    return _tree(read_entries(path, is_mesh=True))


def _tree(entries: Iterable[Entry]) -> MeshTree:
    tree = MeshTree({}, {})
    for entry in entries:
        for number in entry.tree_numbers:
            tree.headings[number] = entry.id
            tree.numbers.setdefault(entry.id.casefold(), []).append(number)
    return tree


def chosen_classes(reader_input: ReaderInput) -> dict[str, set[str]]:
    """The classes that each case-folded heading counts as. Empty if none or all are chosen."""
    settings = reader_input.settings
    if not settings.subtree:
        headings = () if settings.all_headings else settings.headings
        return {name.strip().casefold(): {name.strip()} for name in headings}
    mesh_tree, vocabulary = reader_input.mesh_tree, reader_input.vocabulary
    file = mesh_tree or vocabulary
    tree = _tree(read_entries(file, is_mesh=bool(mesh_tree)) if file else ())
    if not tree.headings:
        raise InputError(
            "A subtree needs MeSH's tree file or its descriptor XML. "
            f"Set {reader_input.key('mesh_tree')}."
        )
    if unknown := [root for root in settings.subtree if not tree.places(root)]:
        raise InputError(
            f'{file} has no heading or tree number "{unknown[0]}". '
            f"Check {reader_input.key('subtree')}."
        )
    roots = [number for root in settings.subtree for number in tree.places(root)]
    return subtree_classes(tree, roots, settings.depth)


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
