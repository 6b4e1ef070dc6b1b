"""The folder of `conceptbag count`: the table of shares, its report, and texts to check."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from conceptbag.corpora.document import Document
from conceptbag.evaluate.shares.counting import Shares
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import atomic_folder
from conceptbag.report.figures.shares import Bars, Timelines, axis_end
from conceptbag.report.folder import PAGE, check_folder_is_free
from conceptbag.report.page import MOST_CLASSES, render
from conceptbag.report.words import shares as words
from conceptbag.report.words.shares_method import method

FILES = ("shares.csv", PAGE)

_MOST_DIFFERENCES = 300


def write_shares(folder: Path, shares: Shares, source: str, model: str, notes: list[str]) -> None:
    with atomic_folder(folder, FILES.__contains__) as scratch:
        write_csv(scratch / FILES[0], shares.table())
        page = shares_page(shares, source, model, notes)
        (scratch / PAGE).write_text(page, "utf-8", errors="replace")
        check_folder_is_free(folder, files=FILES)  # once more, since counting can take long


def write_sample(folder: Path, documents: Sequence[Document]) -> Path:
    """Under a name that is free. It shows no guess and no group, which could sway a person."""
    names = (f"sample{f'-{number}' * (number > 1)}.csv" for number in range(1, 10**6))
    path = next(folder / name for name in names if not (folder / name).exists())
    table = pd.DataFrame([own[:3] for own in documents], columns=["id", "title", "text"])
    table = table if table["title"].any() else table.drop(columns="title")
    write_csv(path, table.assign(labels=""))
    return path


def shares_page(shares: Shares, source: str, model: str, notes: list[str]) -> str:
    order, whole = words.commonest_first(shares)[:MOST_CLASSES], shares.in_file.estimate
    is_told = (~np.isnan(shares.in_groups.estimate.share)).sum(axis=0) > 0
    differing = [column for _, column in shares.differences.with_each_class()]
    drawn = [at for at in dict.fromkeys([*differing, *order]) if is_told[at]][:MOST_CLASSES]
    return render(
        "shares/page.html",
        shares=shares,
        source=source,
        model=model,
        names=words.shown_classes(shares),
        whole=[(column, *(own[0, column] for own in whole)) for column in order],
        whole_end=axis_end(whole.share, whole.high),
        timelines=Timelines.of(shares, drawn),
        bars=Bars.of(shares, drawn),
        differences=shares.differences.clear[:_MOST_DIFFERENCES],
        cautions=words.cautions(shares),
        remarks=[*notes, *words.remarks(shares)],
        method=method(shares),
        points=words.points,
    )
