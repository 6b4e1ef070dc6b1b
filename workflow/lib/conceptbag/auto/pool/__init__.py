"""What the automatic model learns from a pool of unlabelled texts."""
