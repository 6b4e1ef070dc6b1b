"""Files and paths: where results are, how they are written, and what they were made from."""
