"""The ranking model, on whole vocabularies."""
