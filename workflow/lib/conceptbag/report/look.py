"""The look that all pages share: the frame, style sheet and scripts in templates/look/."""

from pathlib import Path

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_TEMPLATES = Path(__file__).with_name("templates")
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}
# A line may break after "_", "/" or "+", and after more letters in a row than a word has.
_BREAK = regex.compile(r"(?:[_/+]|(?:(?![\s_/+-])\X){24})\K(?=\S)")


def page_environment(*folders: Path) -> Environment:
    """Finds templates in the folders, and then among the report's. It escapes every value."""
    environment = Environment(
        loader=FileSystemLoader([*folders, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["breakable"] = breakable
    return environment


def breakable(name: object) -> Markup:
    """A user's name or text as HTML that can go on in a new line, but not within a word."""
    pieces = filter(None, _BREAK.split(str(name)))
    return Markup('<bdi class="name">{}</bdi>').format(Markup("<wbr/>").join(pieces))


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
