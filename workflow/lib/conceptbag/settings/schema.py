"""The config's JSON schema, for editors and the workflow catalog. `make schema` writes it."""

import json
from typing import Any

from pydantic import TypeAdapter

from conceptbag.represent.registry import KINDS, class_of
from conceptbag.settings.config import Config


def config_schema() -> dict[str, Any]:
    schema = TypeAdapter(Config).json_schema()
    definitions = schema["$defs"]
    definitions["Representation"] = _representation_schema()
    for swept in ("Representation", "Learner"):
        properties = definitions[swept]["properties"]
        kind = properties["kind"]
        definitions[swept]["properties"] = {
            key: _one_or_several(value) for key, value in properties.items()
        }
        definitions[swept] = {"anyOf": [definitions[swept], kind]}
    for name, keys in (
        ("Study", ("representations", "learners", "thresholds", "predict")),
        ("CorpusSettings", None),
    ):
        properties = definitions[name]["properties"]
        for key in keys or [
            key for key, value in properties.items() if value.get("type") == "array"
        ]:
            properties[key] = _one_or_several(properties[key]["items"])
    return schema


def _representation_schema() -> dict[str, Any]:
    """With the keys of every kind, since an entry may sweep several kinds."""
    schemas = [TypeAdapter(class_of(kind)).json_schema() for kind in KINDS]
    keys = {key: own for schema in schemas for key, own in schema["properties"].items()}
    return {
        "type": "object",
        "properties": keys | {"kind": {"enum": list(KINDS)}},
        "required": ["kind"],
        "additionalProperties": False,
    }


def _one_or_several(schema: dict[str, Any]) -> dict[str, Any]:
    lists = [branch for branch in schema.get("anyOf", [schema]) if branch.get("type") == "array"]
    one = lists[0]["items"] if lists else schema
    return {"anyOf": [one, {"type": "array", "items": one}]}


if __name__ == "__main__":
    print(json.dumps(config_schema(), indent=1, ensure_ascii=False))
