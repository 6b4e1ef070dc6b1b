"""What several benchmarks use: corpora, peers, timing and printing."""
