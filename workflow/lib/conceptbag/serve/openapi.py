"""The parts of the OpenAPI description that FastAPI cannot see in a route's signature."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

from conceptbag.serve.responses import PROBLEM_TYPE
from conceptbag.serve.schemas import Problem

_PROBLEM = {PROBLEM_TYPE: {"schema": Problem.model_json_schema()}}
FAILURES: dict[int | str, dict[str, Any]] = {
    413: {
        "description": "The body is too large.",
        "content": {"text/plain": {"schema": {"type": "string"}}},
    },
    "4XX": {"description": "The request is refused, and `detail` says why.", "content": _PROBLEM},
    503: {"description": "The model cannot answer, or too much is waiting.", "content": _PROBLEM},
}


def takes(body: type[BaseModel], media_type: str, *others: str) -> dict[str, Any]:
    """The other types are only named, since the OpenAPI page garbles an example between types."""
    schema = body.model_json_schema(ref_template="{model}")
    content = {media_type: {"schema": _written_out(schema, schema.pop("$defs", {}))}}
    description = " ".join(f"The same fields may be sent as `{other}`." for other in others)
    return {"requestBody": {"required": True, "description": description, "content": content}}


def fill_in_project(app: FastAPI, project_id: str) -> None:
    """Give each route's example a project that is served, so that it can be sent as it is."""
    describe = app.openapi

    def with_examples() -> dict[str, Any]:
        description = describe()
        for path in description["paths"].values():
            for parameter in (
                own for route in path.values() for own in route.get("parameters", [])
            ):
                if parameter["name"] == "project_id":
                    parameter["example"] = project_id
        return description

    app.openapi = with_examples  # type: ignore[method-assign]


def _written_out(part: Any, definitions: dict[str, Any]) -> Any:
    """With each reference replaced by its definition, which the whole description would lack."""
    if not isinstance(part, dict):
        return part
    part = definitions[part["$ref"]] if "$ref" in part else part
    return {key: _written_out(value, definitions) for key, value in part.items()}
