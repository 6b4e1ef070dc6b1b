"""Faults that the user can mend. Each prints as one message, with no traceback."""


class ConceptbagError(ValueError):
    """Says where the fault is, what it is and how to mend it."""


class ConfigError(ConceptbagError):
    """A setting is unknown, missing or out of range."""


class InputError(ConceptbagError):
    """A corpus or another input cannot be read or used."""


class LimitError(ConceptbagError):
    """The input or the work is past a stated limit."""


class ModelError(ConceptbagError):
    """A saved model is missing, damaged or from a newer release."""


class WriteError(ConceptbagError, OSError):
    """A file cannot be written, as on a full disk."""
