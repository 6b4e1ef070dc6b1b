"""The config's JSON schema, for editors and the workflow catalog. `make schema` writes it."""

import ast
import inspect
import json
from dataclasses import is_dataclass
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter

from conceptbag.represent.registry import KINDS, class_of
from conceptbag.settings.config import Config
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Auto, EvaluationSettings, Preprocessing, Study


def config_schema() -> dict[str, Any]:
    schema = described_schema(Config)
    definitions = schema["$defs"]
    for settings in (Study, Preprocessing, EvaluationSettings, Auto, Learner):
        definitions[settings.__name__] = described_schema(settings)
        definitions[settings.__name__].pop("$defs", None)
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
            properties[key] = _one_or_several(properties[key])
    return schema


def described_schema(settings: type) -> dict[str, Any]:
    """One class's schema. A dataclass's key is described by the docstring under its field.

    Pydantic can read those too, but would then parse the source at the start of every job.
    """
    schema = TypeAdapter(settings).json_schema()
    for base in filter(is_dataclass, reversed(settings.__mro__)):
        (definition,) = ast.parse(inspect.getsource(base)).body
        for pair in pairwise(definition.body):  # type: ignore[attr-defined]
            match pair:
                case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    schema["properties"][key]["description"] = " ".join(text.split())
    return schema


def _representation_schema() -> dict[str, Any]:
    """With the keys of every kind, since an entry may sweep several kinds."""
    schemas = {kind: described_schema(class_of(kind)) for kind in KINDS}
    keys: dict[str, Any] = {}
    meanings: dict[str, dict[str, list[str]]] = {}  # the kinds in which a key has each description
    for kind, schema in schemas.items():
        schema["properties"]["kind"]["description"] = schema.get("description", "").split("\n")[0]
        for key, own in schema["properties"].items():
            keys[key] = {"enum": list(KINDS)} if key == "kind" else own
            meanings.setdefault(key, {}).setdefault(own.get("description", ""), []).append(kind)
    for key, own in keys.items():
        lines = (f"{', '.join(kinds)}: {text}" for text, kinds in meanings[key].items())
        own["description"] = "\n".join(lines)
    return {
        "type": "object",
        "properties": keys,
        "required": ["kind"],
        "additionalProperties": False,
    }


def _one_or_several(schema: dict[str, Any]) -> dict[str, Any]:
    lists = [branch for branch in schema.get("anyOf", [schema]) if branch.get("type") == "array"]
    one = dict(lists[0]["items"] if lists else schema)
    one.pop("description", None)
    description = schema.get("description", "")
    return {"anyOf": [one, {"type": "array", "items": one}], "description": description}


if __name__ == "__main__":
    print(json.dumps(config_schema(), indent=1, ensure_ascii=False))
