"""Fewer dimensions: random mapping, latent semantic indexing and feature selection."""
