"""Whether the lists of texts to check or to label next save work."""
