"""Read YAML, and refuse a key that is given twice. PyYAML would keep only the last."""

from pathlib import Path
from typing import Any

import yaml

from conceptbag.errors import ConfigError


def load_yaml(path: Path) -> Any:
    class Loader(yaml.SafeLoader):
        # Here the keys are as written, before `<<` brings in those that may be overridden.
        def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
            node = super().compose_mapping_node(anchor)
            lines: dict[str, int] = {}
            for key, _ in node.value:
                if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                    continue
                line = key.start_mark.line + 1
                if key.value in lines:
                    raise ConfigError(
                        f'Line {line} of {path} gives the key "{key.value}" again, after line '
                        f"{lines[key.value]}. Give it once, with a list if it takes several values."
                    )
                lines[key.value] = line
            return node

    return yaml.load(path.read_bytes(), Loader)
