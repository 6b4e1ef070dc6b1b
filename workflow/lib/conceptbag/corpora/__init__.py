"""Getting corpora in: find or fetch the raw files, and read them into one form."""
