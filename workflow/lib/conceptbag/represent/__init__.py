"""From terms to vectors: words, concepts, word clusters and sentence embeddings."""
