"""Spare a test the work that it does not check."""

from unittest.mock import patch


def briefly_trained_networks():
    """A ranking model's networks take seconds to train, however few the texts are.

    A test of what the networks learn must not use this.
    """
    return patch("conceptbag.learn.network._LEAST_STEPS", 100)
