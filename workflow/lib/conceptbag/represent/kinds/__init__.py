"""The kinds of representation, each a class that `represent.registry` names."""
