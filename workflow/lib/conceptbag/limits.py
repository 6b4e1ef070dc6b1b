"""The limits past which input is refused. docs/configuration.md states them for users."""

MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_CLASSES = 2_000
MAX_MODEL_JOBS = 20_000
