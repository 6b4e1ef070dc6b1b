"""Which texts to label next and when to stop: one loop for `next`, the page and benchmarks."""
