"""Spare a test the work that it does not check."""

from pathlib import Path
from unittest.mock import patch


def briefly_trained_networks():
    """A ranking model's networks take seconds to train, however few the texts are.

    A test of what the networks learn must not use this.
    """
    return patch("conceptbag.learn.network._LEAST_STEPS", 100)


def figures_as_svg_only():
    """A page holds only the SVG of a figure. Its PDF and PNG take most of the time."""
    from matplotlib.figure import Figure  # which other tests need not wait for

    usual = Figure.savefig

    def save(figure, path, **options):
        if Path(path).suffix == ".svg":
            usual(figure, path, **options)

    return patch.object(Figure, "savefig", save)
