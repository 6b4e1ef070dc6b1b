"""What goes into a paper: tables, methods and references."""
