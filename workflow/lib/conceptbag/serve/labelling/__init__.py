"""The labelling page: one text at a time, in the order that the loop chooses."""
