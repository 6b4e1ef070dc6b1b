"""Measurements behind docs/results.md. Run one from the checkout's root, with `python -m`."""
