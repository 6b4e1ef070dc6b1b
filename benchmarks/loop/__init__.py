"""The labelling loop, with a corpus's own labels standing in for a person."""
