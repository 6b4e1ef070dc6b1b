"""The distance between two MeSH headings, worked out literally."""

from itertools import accumulate


def tree_distance(tree, heading_a, heading_b):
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
