"""A model's mistakes, and the labels that may be wrong."""
