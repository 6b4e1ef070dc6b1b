"""The parts of the OpenAPI description that FastAPI cannot see in a route's signature."""

from typing import Any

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


def takes(body: type[BaseModel], *media_types: str) -> dict[str, Any]:
    schema = body.model_json_schema(ref_template="{model}")
    content = {"schema": _written_out(schema, schema.pop("$defs", {}))}
    return {"requestBody": {"required": True, "content": dict.fromkeys(media_types, content)}}


def _written_out(part: Any, definitions: dict[str, Any]) -> Any:
    """With each reference replaced by its definition, which the whole description would lack."""
    if not isinstance(part, dict):
        return part
    part = definitions[part["$ref"]] if "$ref" in part else part
    return {key: _written_out(value, definitions) for key, value in part.items()}
