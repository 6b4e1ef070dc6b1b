"""Folds, and the tables of scores on them."""
