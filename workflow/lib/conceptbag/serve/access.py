"""The token that a server may ask of its clients."""

import os
import re
from base64 import b64decode
from collections.abc import Awaitable, Callable
from secrets import compare_digest
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from conceptbag.errors import ConfigError

TOKEN_VARIABLE = "CONCEPTBAG_TOKEN"


def token_from_environment() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE)
    # An empty one is more likely a secret that failed to arrive than a wish for an open server.
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise ConfigError(
            f"{TOKEN_VARIABLE} is empty, or has a blank or a character outside ASCII, which a "
            "header cannot carry. Set it to letters and digits, or unset it to need no token."
        )
    return token


def token_check(token: str) -> Callable[..., Awaitable[None]]:
    # Naming the scheme gives the OpenAPI page its button to authorise.
    async def check(
        request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
    ) -> None:
        if not compare_digest(_offered(request.headers.get("authorization", "")), token.encode()):
            raise HTTPException(
                401,
                'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".',
                {"WWW-Authenticate": "Bearer"},
            )

    return check


def _offered(header: str) -> bytes:
    """A bearer token; or a password, for a client that can be given nothing but a URL."""
    scheme, _, credentials = header.partition(" ")
    if scheme.lower() == "basic":
        try:
            return b64decode(credentials).partition(b":")[2]
        except ValueError:
            return b""
    return credentials.strip().encode() if scheme.lower() == "bearer" else b""
