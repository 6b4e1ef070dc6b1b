"""Files of mended labels, which replace those of a corpus and add to it."""
