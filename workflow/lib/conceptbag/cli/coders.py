"""What `train` says and writes about a corpus's coders."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pandas as pd

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.coders.predictions import of_trained_model
from conceptbag.evaluate.coders.tables import CoderTables
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.io import layout
from conceptbag.io.edits import holds_work, note_file
from conceptbag.io.spreadsheets import write_csv
from conceptbag.models.model import Model
from conceptbag.report.words.coders import coder_lines


def report_on_coders(
    model: Model, corpus: Corpus, cells: LabelCells, model_folder: Path, cores: int
) -> Iterator[str]:
    """Write the tables beside the model, which must hold no text, and give the lines to print."""
    agreement, sheet = CoderTables.of(corpus, of_trained_model(model, corpus, cores), cells)
    yield from coder_lines(agreement)
    if not agreement["texts"][0]:
        return
    named = model_folder.resolve() if model_folder.name in ("", "..") else model_folder
    folder = named.with_name(f"{named.name}-coders")
    yield f"  All figures: {_write(folder / Path(layout.AGREEMENT).name, agreement)}"
    path = folder / Path(layout.DISAGREEMENTS).name
    if len(sheet):
        yield (
            f"Texts on which they disagree: {len(sheet):,}, in {_write(path, sheet)}. Type the "
            "right labels into its column labels, and train again with it as --corrections."
        )
    elif not holds_work(path):
        path.unlink(missing_ok=True)


def _write(path: Path, table: pd.DataFrame) -> Path:
    """Under the first name that holds no work of a person's."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    free = next(name for name in names if not holds_work(name))
    write_csv(free, table)
    note_file(free)
    return free
