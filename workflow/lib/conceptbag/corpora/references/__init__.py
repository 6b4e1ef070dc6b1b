"""Reference files as tables: RIS, BibTeX and Web of Science's exports."""
