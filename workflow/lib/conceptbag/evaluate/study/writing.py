"""Write one of a study's tables, in the form that its file's name asks for."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from conceptbag.evaluate.errors.sheets import write_sheet
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import atomic_path, write_text

Writer = Callable[[Path], None]  # of a table that is too large to hold


def write_table(path: Path, table: pd.DataFrame | Writer | Mapping[str, Any]) -> None:
    if callable(table):
        table(path)
    elif not isinstance(table, pd.DataFrame):
        write_text(path, json.dumps(table))
    elif path.suffix == ".parquet":
        with atomic_path(path) as scratch:
            table.to_parquet(scratch, index=False)
    elif path.name in (Path(sheet).name for sheet in layout.SHEETS):
        write_sheet(str(path), table)
    else:
        write_csv(path, table)
