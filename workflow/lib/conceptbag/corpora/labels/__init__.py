"""From the values of a column of labels to classes."""
