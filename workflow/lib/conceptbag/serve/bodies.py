"""Read a request's body, up to a limit.

FastAPI's own reader of forms takes raw UTF-8 for Latin-1 and an empty text for a missing one, and
stops at a field of 1 MB. Its reader of JSON has no limit on depth.
"""

from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

FORM, JSON = "application/x-www-form-urlencoded", "application/json"
_MOST_FIELDS = 1000

Schema = TypeVar("Schema", bound=BaseModel)


class Body(NamedTuple):
    content: bytes
    media_type: str

    def parsed(self, schema: type[Schema], *media_types: str) -> Schema:
        if self.media_type not in media_types:
            raise HTTPException(400, f"Send the body as Content-Type {' or '.join(media_types)}.")
        if self.media_type == JSON:
            return schema.model_validate_json(self.content)
        return schema.model_validate(self._form())

    def _form(self) -> dict[str, str]:
        try:
            form = self.content.decode()
            return dict(
                parse_qsl(
                    form, keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS
                )
            )
        except UnicodeDecodeError:
            raise HTTPException(400, "The form is not in UTF-8. Convert the text.") from None
        except ValueError:
            raise HTTPException(
                400, f"The form has over {_MOST_FIELDS:,} fields. Percent-encode the text."
            ) from None


async def read_body(request: Request, most_bytes: int) -> Body:
    """A stated length is refused before any byte is read, and chunks once they pass the limit."""

    def check(size: int) -> None:
        if size > most_bytes:
            raise HTTPException(
                413,
                f"The body is over {most_bytes:,} bytes. Send less at a time, or start the server "
                "with a higher --max-megabytes.",
            )

    check(int(request.headers.get("content-length", 0)))
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            check(len(content))
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Body(bytes(content), media_type)
