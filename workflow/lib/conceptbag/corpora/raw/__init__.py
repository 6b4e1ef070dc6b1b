"""A corpus's raw files: finding them, telling their format and opening them."""
