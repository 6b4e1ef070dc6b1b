"""Files of rows and columns, each kind opened as the same `Table`."""
