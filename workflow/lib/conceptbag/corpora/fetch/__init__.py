"""Download a public corpus, or the results of a PubMed query."""
