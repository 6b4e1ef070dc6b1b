"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = (_PACKAGE / "workflow").is_dir()

WORKFLOW = _PACKAGE / "workflow" if _INSTALLED else _PACKAGE.parents[1]
PROFILES = WORKFLOW / "profiles" if _INSTALLED else WORKFLOW.parent / "profiles"
EXAMPLE_CONFIG = (WORKFLOW if _INSTALLED else WORKFLOW.parent) / "config" / "config.yaml"
TEMPLATES = _PACKAGE / "report" / "templates"
