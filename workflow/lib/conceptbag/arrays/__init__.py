"""Dense and sparse matrices, and compiled loops over them."""
