"""Folds, and every number that is worked out from held-out predictions."""
