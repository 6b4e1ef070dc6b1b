"""The look that all pages share: the frame, style sheet and scripts in templates/look/."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Path(__file__).with_name("templates")
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}


def page_environment(*folders: Path) -> Environment:
    """Finds templates in the folders, and then among the report's. It escapes every value."""
    return Environment(
        loader=FileSystemLoader([*folders, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def served_files(folder: Path) -> dict[str, tuple[bytes, str]]:
    """The content and media type for each address of a page that a server sends.

    The folder's page.html extends look/frame.html, and is at "/". The folder's style sheets and
    scripts, and the shared base.css and base.js, go by their names.
    """
    page = page_environment(folder).get_template("page.html").render(served=True)
    files = {"/": (page.encode(), "text/html")}
    for path in (*_TEMPLATES.glob("look/base.*"), *folder.iterdir()):
        if path.suffix in _MEDIA_TYPES:
            files[f"/{path.name}"] = (path.read_bytes(), _MEDIA_TYPES[path.suffix])
    return files
