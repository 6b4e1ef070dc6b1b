"""From each class's broader classes to a hierarchy with no cycles."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from conceptbag.corpora.vocabularies.entry import Entry


def broader_matrix(entries: Sequence[Entry]) -> csr_array:
    """Classes by their parents, without unknown parents and links that would close a cycle."""
    rows = {entry.id: row for row, entry in enumerate(entries)}
    children: dict[int, list[int]] = {}
    for row, entry in enumerate(entries):
        for parent in {rows[each] for each in entry.broader if each in rows}:
            children.setdefault(parent, []).append(row)
    links = np.array(list(_links_from_the_top(children)), np.int32).reshape(-1, 2)
    ones = np.ones(len(links), np.float32)
    return csr_array((ones, (links[:, 0], links[:, 1])), shape=(len(entries), len(entries)))


def _links_from_the_top(children: dict[int, list[int]]) -> Iterator[tuple[int, int]]:
    """Child and parent, depth first. Roots come first, so a cycle loses the link that leads up."""
    has_parent = {child for own in children.values() for child in own}
    seen: set[int] = set()
    for top in sorted(children, key=lambda row: (row in has_parent, row)):
        path = {} if top in seen else {top: iter(children[top])}
        stack = list(path)
        seen.add(top)
        while stack:
            child = next(path[stack[-1]], None)
            if child is None:
                del path[stack.pop()]
            elif child not in path:
                yield child, stack[-1]
                if child not in seen:
                    seen.add(child)
                    path[child] = iter(children.get(child, ()))
                    stack.append(child)
