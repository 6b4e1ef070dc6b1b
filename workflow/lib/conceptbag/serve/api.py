"""The routes of Annif's REST API (https://github.com/NatLibFi/Annif)."""

from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

import regex
from fastapi import APIRouter, Depends, HTTPException, Query, Request

from conceptbag.corpora.document import Document, one_line
from conceptbag.serve import schemas
from conceptbag.serve.bodies import FORM, JSON, Body, read_body
from conceptbag.serve.lanes import Lanes
from conceptbag.serve.openapi import FAILURES, takes
from conceptbag.serve.projects import Project
from conceptbag.serve.quick_texts import QuickTexts
from conceptbag.serve.responses import Json
from conceptbag.serve.suggester import Answer
from conceptbag.text.language.shares import language_shares

# The bounds of the lanes: a message or an abstract, an article, and anything longer.
_SCORED_BYTES = (16_000, 500_000)
_EXPLAINED_CHARACTERS = (1_000,)
# Normalising a run of combining marks takes quadratic time, under Python's lock, so a small body
# could stop the server for minutes. No writing needs more than 30 in a row (Unicode's annex 15).
_SURPLUS_MARKS = regex.compile(r"([\p{M}\p{Cf}\uff9e\uff9f]{30})[\p{M}\p{Cf}\uff9e\uff9f]+")


def annif_routes(projects: dict[str, Project], most_bytes: int) -> APIRouter:
    """All that takes time is done in a lane, even parsing, so that it stalls no connection."""
    routes = APIRouter(prefix="/v1", responses=FAILURES)
    info = {"title": "conceptbag", "version": version("conceptbag")}
    texts, batches = Lanes(*_SCORED_BYTES), Lanes(*_SCORED_BYTES)
    explanations, quick_texts = Lanes(*_EXPLAINED_CHARACTERS), QuickTexts()

    async def find_project(project_id: str) -> Project:
        if project_id not in projects:
            raise HTTPException(
                404, f"Project '{project_id}' not found. The projects are: {', '.join(projects)}."
            )
        return projects[project_id]

    async def limited_body(request: Request) -> Body:
        return await read_body(request, most_bytes)

    @routes.get("/", response_model=schemas.ApiInfo)
    async def show_version() -> Any:
        return Json(info)

    @routes.get("/projects", response_model=schemas.ProjectList)
    async def list_projects() -> Any:
        return Json({"projects": [project.description() for project in projects.values()]})

    @routes.get("/projects/{project_id}", response_model=schemas.ProjectInfo)
    async def show_project(project: Annotated[Project, Depends(find_project)]) -> Any:
        return Json(project.description())

    @routes.get("/vocabs", response_model=schemas.VocabList)
    async def list_vocabularies() -> Any:
        return Json({"vocabs": [project.description()["vocab"] for project in projects.values()]})

    @routes.post(
        "/projects/{project_id}/suggest",
        response_model=schemas.Suggestions,
        openapi_extra=takes(schemas.OneText, FORM, JSON),
    )
    async def suggest(request: Request, project_id: str) -> Any:
        """The likeliest classes of one text."""
        # Called by hand, since FastAPI takes longer to solve dependencies than a model to answer.
        suggester = (await find_project(project_id)).suggester
        body = await limited_body(request)
        size = len(body.content)
        short = body.parsed(schemas.OneText, FORM, JSON) if size <= _SCORED_BYTES[0] else None
        if short and not short.explain and suggester.is_quick(short):
            document = _document(short.metadata_title, short.text)
            return Json(await quick_texts.answer(suggester, document, short))

        def score(_: object) -> tuple[Answer, str | None]:
            """The answer, and the text if it is to be explained."""
            asked = short or body.parsed(schemas.OneText, FORM, JSON)
            document = _document(asked.metadata_title, asked.text)
            answer = suggester.suggest([document], asked)[0]
            return answer, document.full_text() if asked.explain else None

        answer, text = await texts.for_size(size).run(request, size, score)
        if text is not None:
            explain = partial(suggester.explained, answer, text)
            answer = await explanations.for_size(len(text)).run(request, size, explain)
        return Json(answer)

    @routes.post(
        "/projects/{project_id}/suggest-batch",
        response_model=list[schemas.DocumentSuggestions],
        openapi_extra=takes(schemas.Batch, JSON),
    )
    async def suggest_batch(
        request: Request,
        project: Annotated[Project, Depends(find_project)],
        body: Annotated[Body, Depends(limited_body)],
        options: Annotated[schemas.Options, Query()],
    ) -> Any:
        """The likeliest classes of several texts, in their order."""
        suggester, size = project.suggester, len(body.content)

        def score(_: object) -> Json:
            batch = body.parsed(schemas.Batch, JSON).documents
            documents = [_document(each.metadata.title, each.text) for each in batch]
            answers = suggester.suggest(documents, options)
            for answer, document in zip(answers, batch, strict=True):
                answer["document_id"] = document.document_id
            return Json(answers)

        return await batches.for_size(size).run(request, size, score)

    @routes.post(
        "/detect-language",
        response_model=schemas.LanguageShares,
        openapi_extra=takes(schemas.LanguageQuestion, JSON),
    )
    async def detect_language(
        request: Request, body: Annotated[Body, Depends(limited_body)]
    ) -> Any:
        """How much of a text is in each of some languages."""

        def detect(_: object) -> Json:
            asked = body.parsed(schemas.LanguageQuestion, JSON)
            shares = language_shares(asked.text, asked.languages).items()
            return Json({"results": [{"language": code, "score": own} for code, own in shares]})

        size = len(body.content)
        return await texts.for_size(size).run(request, size, detect)

    @routes.post("/projects/{project_id}/learn", include_in_schema=False)
    async def learn(_: Annotated[Project, Depends(find_project)]) -> None:
        raise HTTPException(
            403, "A model learns nothing here. Train it again into its folder, and it is picked up."
        )

    return routes


def _document(title: str, text: str) -> Document:
    title, text = (
        own if own.isascii() else _SURPLUS_MARKS.sub(r"\1", own) for own in (title, text)
    )
    return Document("", one_line(title), text)
