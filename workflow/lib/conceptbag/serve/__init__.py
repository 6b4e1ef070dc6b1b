"""Saved models behind Annif's REST API, and a page to try them on. Needs the extra "serve"."""
