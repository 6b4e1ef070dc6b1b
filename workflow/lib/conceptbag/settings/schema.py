"""The config's JSON schema, for editors and the workflow catalog. `make schema` writes it."""

import json
from typing import Any

from pydantic import TypeAdapter

from conceptbag.settings.config import Config


def config_schema() -> dict[str, Any]:
    schema = TypeAdapter(Config).json_schema()
    definitions = schema["$defs"]
    for swept in ("Representation", "Learner"):
        properties = definitions[swept]["properties"]
        kind = properties["kind"]
        definitions[swept]["properties"] = {
            key: _one_or_several(value) for key, value in properties.items()
        }
        definitions[swept] = {"anyOf": [definitions[swept], kind]}
    for name, keys in (
        ("Study", ("representations", "learners", "thresholds")),
        ("CorpusSettings", None),
    ):
        properties = definitions[name]["properties"]
        for key in keys or [
            key for key, value in properties.items() if value.get("type") == "array"
        ]:
            properties[key] = _one_or_several(properties[key]["items"])
    return schema


def _one_or_several(schema: dict[str, Any]) -> dict[str, Any]:
    lists = [branch for branch in schema.get("anyOf", [schema]) if branch.get("type") == "array"]
    one = lists[0]["items"] if lists else schema
    return {"anyOf": [one, {"type": "array", "items": one}]}


if __name__ == "__main__":
    print(json.dumps(config_schema(), indent=1, ensure_ascii=False))
