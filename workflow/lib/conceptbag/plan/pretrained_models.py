"""Find the model of a pretrained context, and refuse a wrong file before any job."""

from collections.abc import Sequence
from pathlib import Path

from conceptbag.corpora.raw.sources import find_file
from conceptbag.errors import ConfigError, InputError
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.vector_files import check_opening, names_a_file


def find_model(representation: SummedConcepts, bases: Sequence[Path], key: str) -> str:
    """The path of a file or an encoder's folder, or else the encoder's name on the hub."""
    model = str(representation.model)
    try:
        path = find_file(model, bases, key)
    except InputError:
        if names_a_file(model):
            raise
        return model
    if path.is_file():
        dimensions = check_opening(path)
        if representation.reduce == "lsi" and (representation.k or 0) >= dimensions:
            raise ConfigError(
                f"lsi cannot find k = {representation.k} dimensions in the {dimensions:,} of "
                f"{path}. Set k below that."
            )
    return str(path)
