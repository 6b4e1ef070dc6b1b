"""Find the texts that must stay on one side of a split: copies, threads and quotes."""
