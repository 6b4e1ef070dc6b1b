"""Put the user's own columns beside the labels."""

from collections.abc import Iterable, Iterator, Sequence

from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.tables.table import column_key
from conceptbag.predict.labelling import Row


def kept_columns(names: Sequence[str], own: Iterable[str], id_column: str | None) -> dict[str, str]:
    """Each column to keep, with its name in the output. One that is taken gets a prefix."""
    taken, kept = set(map(column_key, own)), dict[str, str]()
    # The column of ids is there already, if that is what it is called.
    seen = {"id"} if column_key(id_column or "id") == "id" else set()
    wanted = set(map(column_key, names))
    for name in names:
        if column_key(name) in seen:
            continue
        seen.add(column_key(name))
        written = name
        while column_key(written) in taken or (written != name and column_key(written) in wanted):
            written = f"kept_{written}"
        taken.add(column_key(written))
        kept[name] = written
    return kept


def with_kept_cells(
    batches: Iterable[list[Row]], kept: KeptCells, names: Sequence[str]
) -> Iterator[list[Row]]:
    for rows in batches:
        for row in rows if names else ():
            row.update(zip(names, kept.rows.popleft(), strict=True))
        yield rows
