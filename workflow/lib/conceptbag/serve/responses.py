"""Answers as JSON, and every failure as a problem (RFC 9457). No text of a request is logged."""

import json
import logging
import traceback
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from conceptbag.errors import ConceptbagError, ConfigError

PROBLEM_TYPE = "application/problem+json"
_FAULTS_SHOWN = 5
_log = logging.getLogger(__name__)


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, which can spell even half of a surrogate pair in a class's name."""
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def answer_failures(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(ValidationError)(_invalid)
    app.exception_handler(ConceptbagError)(_not_possible)
    app.add_middleware(_catching_the_rest)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    if status == 413:  # the one failure that Annif's specification has as plain text
        return PlainTextResponse(detail, status)
    title = HTTPStatus(status).phrase
    content = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return Json(content, status, headers, PROBLEM_TYPE)


async def _refused(_: Request, error: HTTPException) -> Response:
    return problem(error.status_code, error.detail, error.headers)


async def _invalid(_: Request, error: RequestValidationError | ValidationError) -> Response:
    faults = [
        f"{'.'.join(map(str, fault['loc']))[:100] or 'The body'}: {fault['msg']}."
        for fault in error.errors()[:_FAULTS_SHOWN]
    ]
    return problem(400, " ".join(faults))


async def _not_possible(_: Request, error: ConceptbagError) -> Response:
    return problem(400 if isinstance(error, ConfigError) else 503, str(error))


def _catching_the_rest(app: ASGIApp) -> ASGIApp:
    """The server would log an exception's message, which may quote the text."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except Exception as error:
            if scope["type"] != "http":
                raise
            frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
            _log.error("A request failed with %s at:\n%s", type(error).__name__, frames)
            detail = "The server failed. Its log says where."
            await problem(500, detail)(scope, receive, send)

    return guarded
