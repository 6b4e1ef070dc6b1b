"""Annif's corpus forms: https://github.com/NatLibFi/Annif/wiki/Corpus-formats."""
