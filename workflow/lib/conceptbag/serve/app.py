"""The web application: the API, its OpenAPI page, and the page for people."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Response
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware

from conceptbag.report.look import served_files
from conceptbag.serve.access import token_check
from conceptbag.serve.api import annif_routes
from conceptbag.serve.openapi import fill_in_project
from conceptbag.serve.own_site import OwnSite, refusing_other_sites
from conceptbag.serve.projects import Project
from conceptbag.serve.responses import answer_failures

_POLICY = "default-src 'self'; img-src data:; form-action 'none'"


def make_app(
    projects: dict[str, Project],
    most_bytes: int,
    token: str | None = None,
    own_site: OwnSite | None = None,
) -> FastAPI:
    """Both pages need no token. They hold nothing of a model, and ask their reader for it."""
    app = FastAPIOffline(
        title="conceptbag",
        summary="Labels for texts, through Annif's REST API.",
        version=version("conceptbag"),
        openapi_url="/v1/openapi.json",
        docs_url="/v1/ui/",
        static_url="/v1/ui/files",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"logs": False},  # its records of failures could quote a text
    )
    own_site = own_site or OwnSite()
    # Each of these wraps the one before, so an allowed page can read the failures too.
    answer_failures(app)
    if own_site.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=own_site.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
        )
    app.add_middleware(refusing_other_sites, own_site)
    checks = [Depends(token_check(token))] if token else []
    app.include_router(annif_routes(projects, most_bytes), dependencies=checks)
    if projects and not token:  # a token guards the projects' ids too
        fill_in_project(app, next(iter(projects)))
    add_page(app, Path(__file__).with_name("page"), _POLICY)
    return app


def add_page(app: FastAPI, folder: Path, policy: str) -> None:
    """Serve a folder's page at "/", with its files, under a content security policy."""
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}

    def add_file(path: str, content: bytes, media_type: str) -> None:
        @app.api_route(path, methods=["GET", "HEAD"], include_in_schema=False)
        async def send() -> Response:
            return Response(content, headers=headers, media_type=media_type)

    for path, (content, media_type) in served_files(folder).items():
        add_file(path, content, media_type)
