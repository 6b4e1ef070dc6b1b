"""Open a ranking model of format version 3 or 4, whose matrices were not packed.

It still scores every class in its trees, and has no beam, so that its answers stay the same.
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from conceptbag.artifacts import Record
from conceptbag.auto.ranking.beam import WIDEST
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.examples import kin_sizes
from conceptbag.auto.ranking.names import Names
from conceptbag.auto.ranking.trees import RankingTree
from conceptbag.auto.views import View
from conceptbag.learn.tree.label_tree import LabelTree
from conceptbag.learn.tree.packed import FINE, Packed
from conceptbag.learn.tree.products import inverted

_pack = partial(Packed.of, least_bits=FINE)


def packed_ranker(ranker: Record) -> Record:
    classes, examples = ranker["classes"], ranker["examples"]
    names = {
        kind: Names.of(View.from_record(own["view"]), own["weights"], own["starts"], FINE)
        for kind, own in classes["names"].items()
    }
    broader, sizes = classes["broader"], examples["labels"].sum(axis=0)
    matrices = ("documents", "labels", "centroids", "follows")
    changed = {name: _pack(examples[name]).record() for name in matrices} | {
        "trees": [_with_all_leading(LabelTree(**own)).record() for own in examples["trees"]],
        "name_stems": [_pack(own).record() for own in examples["name_stems"]],
        "centroids_by_term": inverted(examples["centroids"], FINE).record(),
        "sizes": sizes,
        "kin": kin_sizes(broader, sizes),
    }
    classes = Classes.of(names, broader, classes["name_embeddings"], FINE).record()
    return ranker | {"classes": classes, "examples": examples | changed, "beam": WIDEST.record()}


def _with_all_leading(tree: LabelTree) -> RankingTree:
    nodes = np.arange(tree.branches, len(tree.parents), dtype=np.int32)
    weights = _pack(tree.weights), Packed.of(csr_array(tree.weights.shape[::-1]))
    return RankingTree(tree.branches, nodes, tree.parents, tree.biases, *weights)
