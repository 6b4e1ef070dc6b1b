"""Rasa's training data in YAML, as a table with the columns text and intent."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import whole_text
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError

# [text](entity), [text]{"entity": …} or [text][{"entity": …}, …]
_ENTITY = re.compile(r"\[([^\[\]]++)\](?:\([^()]++\)|\{[^{}]++\}|\[\s*+\{[^\[\]]++\])")


def rasa_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    source = reader_input.source
    try:
        # This loader takes every value as text, so that an intent may be called no.
        data = yaml.load(whole_text(lines, source), yaml.BaseLoader)
        rows = list(_examples(data["nlu"], reader_input))
    except (yaml.YAMLError, RecursionError) as error:
        fault = one_line(str(error)).replace(' in "<unicode string>"', "")
        raise InputError(f"{source} is not sound YAML: {fault}") from None
    except (LookupError, TypeError, AttributeError):
        raise InputError(
            f"{source} is YAML, but not Rasa's training data, which has a list of intents and "
            "their examples under nlu. Save other data as CSV or JSON."
        ) from None
    return Table(["text", "intent"], enumerate(rows, 1), "Example", has_records=True)


def _examples(items: list[dict[str, Any]], reader_input: ReaderInput) -> Iterator[list[str]]:
    for item in items:
        if "intent" not in item:
            reader_input.count("Synonyms, regexes and lookup tables skipped")
            continue
        examples = item.get("examples", "")
        if isinstance(examples, str):
            lines = [line.strip() for line in examples.splitlines() if line.strip()]
            examples = [line[1:] for line in lines if line.startswith("-")]
            reader_input.count('Examples with no "-" skipped', len(lines) - len(examples))
        for example in examples:
            text = example if isinstance(example, str) else example["text"]
            yield [_ENTITY.sub(r"\1", text).strip(), item["intent"]]
