"""The labelling page's addresses. They serve the page alone, and are no API for other programs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Annotated, Any, BinaryIO, Literal, cast

from fastapi import FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.errors import WriteError
from conceptbag.serve.app import add_page
from conceptbag.serve.bodies import JSON, read_body
from conceptbag.serve.labelling.desk import Answer, Desk, Undoing
from conceptbag.serve.labelling.exports import write_counts, write_export
from conceptbag.serve.labelling.progress import progress
from conceptbag.serve.labelling.search import Among, rows_among, search
from conceptbag.serve.own_site import OwnSite, refusing_other_sites
from conceptbag.serve.responses import Json, answer_failures

_MOST_BYTES = 1_000_000
_POLICY = "default-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'"
_PRIVATE = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def labelling_app(desk: Desk, source: ReaderInput) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry={"logs": False})
    answer_failures(app)
    app.add_middleware(refusing_other_sites, OwnSite(has_flags=False))
    add_page(app, Path(__file__).with_name("page"), _POLICY)

    @app.get("/api/task")
    def task() -> Response:
        return _json(_task(desk, source))

    @app.get("/api/next")
    def next_text() -> Response:
        return _json(desk.next_text())

    @app.get("/api/texts/{key}")
    def text(key: str) -> Response:
        return _json(desk.text(key))

    @app.post("/api/decide")
    async def decide(request: Request) -> Response:
        answer = (await read_body(request, _MOST_BYTES)).parsed(Answer, JSON)
        return _json(await run_in_threadpool(desk.decide, answer))

    @app.post("/api/undo")
    async def undo(request: Request) -> Response:
        undoing = (await read_body(request, _MOST_BYTES)).parsed(Undoing, JSON)
        return _json(await run_in_threadpool(desk.undo, undoing))

    @app.get("/api/progress")
    def how_far() -> Response:
        with desk.up_to_date() as pile:
            return _json(progress(pile, desk.refitter))

    @app.get("/api/search")
    def texts(
        among: Among = "decided",
        query: str = "",
        label: str = "",
        most: Annotated[int, Query(ge=1, le=10_000)] = 10,
    ) -> Response:
        with desk.up_to_date() as pile:
            rows = rows_among(pile, among)
        return _json(search(pile, rows, among, query, label, most))

    @app.get("/api/export/{kind}")
    def export(kind: Literal["csv", "xlsx", "ris", "counts"], label: str = "") -> Response:
        chunks = _exported(desk, source, kind, label)
        next(chunks)  # writes the file, so that a failure is still in time to be the answer
        return StreamingResponse(chunks, headers=_PRIVATE, media_type="application/octet-stream")

    return app


def _json(content: Any) -> Response:
    return Json(content, headers=_PRIVATE)


def _task(desk: Desk, source: ReaderInput) -> dict[str, Any]:
    """What the page needs once. A class made on the page comes last, so that no key shifts."""
    with desk.up_to_date() as pile:
        decided = [each.labels or [] for _, each in pile.log.values()]
        classes = pile.classes()
    settings, vocabulary = source.settings, pile.vocabulary
    names = dict(zip(vocabulary.ids, vocabulary.names, strict=True)) if vocabulary else {}
    made = dict.fromkeys(label for labels in decided for label in labels)
    places = {label: at for at, label in enumerate(made, 1) if label not in pile.own_classes}
    classes.sort(key=lambda label: 0 if label in names else places.get(label, 0))
    has_several = any(len(labels or ()) > 1 for labels in (*pile.corpus.labels, *decided))
    return {
        "source": source.source,
        "store": desk.store.path.name,
        "about": desk.about,
        "classes": [(label, names.get(label, label)) for label in classes],
        "has_several": bool(has_several or settings.label_separator or settings.label_columns),
        "usual_length": median(map(len, pile.corpus.texts)),
    }


def _exported(desk: Desk, source: ReaderInput, kind: str, label: str) -> Iterator[bytes]:
    """The first chunk is empty, and comes when all is written."""
    try:
        with tempfile.TemporaryFile() as file:
            with desk.up_to_date() as pile:
                order = pile.order()
            if kind == "counts":
                write_counts(cast(BinaryIO, file), pile)
            else:
                write_export(cast(BinaryIO, file), kind, pile, order, source, label)
            file.seek(0)
            yield b""
            yield from iter(lambda: file.read(1 << 20), b"")
    except OSError as error:
        raise WriteError(
            f"Cannot write the export: {error.strerror or error}. Free some space in the temporary "
            "folder."
        ) from error
