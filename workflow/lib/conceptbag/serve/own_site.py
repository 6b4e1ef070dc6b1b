"""Refuse what a page of another site makes a browser send.

A browser names the page's site in `Origin`. A site can also point its own name at this machine
(DNS rebinding). Its page then looks like one of the server's, and only that name gives it away.
"""

import re
import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from conceptbag.errors import ConfigError
from conceptbag.serve.responses import problem

_NAME_AND_PORT = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9_-][a-z0-9_.-]*)(?::([0-9]{1,5}))?")
_IMPLIED_PORTS = {"http": 80, "https": 443}
_CHARACTERS_QUOTED = 100


class _Site(NamedTuple):
    """With no scheme, since a proxy may take https and pass on http."""

    name: str
    port: int | None

    @property
    def address(self) -> IPv4Address | IPv6Address | None:
        try:
            return ip_address(self.name)
        except ValueError:
            return None

    @property
    def is_loopback(self) -> bool:
        return self.name == "localhost" or bool(self.address and self.address.is_loopback)


class OwnSite:
    """The names that a server goes by, and the other sites whose pages may use it.

    `allowed_hosts` are each NAME or NAME:PORT, as a browser's address bar shows them. `host` is
    what the server was told to listen on, and `is_loopback` whether only this machine reaches that.
    `allowed_origins` are each such as https://example.org, or * for all. `has_flags` says whether
    the command lets its user give these, so that a refusal can advise it.
    """

    def __init__(
        self,
        allowed_hosts: Iterable[str] = (),
        host: str = "localhost",
        is_loopback: bool = True,
        allowed_origins: Iterable[str] = (),
        has_flags: bool = True,
    ) -> None:
        self._has_flags = has_flags
        self.allowed_origins = list(map(_allowed_origin, allowed_origins))
        self._allowed, self._is_loopback = set(map(_allowed_site, allowed_hosts)), is_loopback
        self._names = {host.lower(), *(site.name for site in self._allowed)}
        if not is_loopback:
            machine = socket.gethostname().lower()
            self._names |= {machine, machine.partition(".")[0], f"{machine}.local"}

    def refusal(self, host: str | None, origin: str | None) -> str | None:
        """Why a request with these headers is refused, or None if it is not."""
        asked = _site(host or "")
        if {origin, "*"}.intersection(self.allowed_origins):
            origin = None  # such a page may do what any program may
        # Programs on other machines know the server by any name, and send no Origin.
        needs_own_name = host is not None and (self._is_loopback or origin is not None)
        if needs_own_name and not (asked and self._is_own_name(asked)):
            fault = f'This server does not go by the Host "{host!s:.{_CHARACTERS_QUOTED}}".'
            advice = (
                "If that name is its own or its proxy's, start it with --allow-host and the name."
            )
        elif origin is not None and not self._is_own_page(origin, asked):
            fault = (
                f'The Origin "{origin:.{_CHARACTERS_QUOTED}}" is another site, whose pages may not '
                "use this server."
            )
            advice = (
                "To let them, start it with --allow-origin and that origin. If it is the server's "
                "own proxy, give --allow-host and its NAME or NAME:PORT."
            )
        else:
            return None
        return f"{fault} {advice if self._has_flags else 'Open it at localhost.'}"

    def _is_own_name(self, site: _Site) -> bool:
        # No other site can have an address for its name.
        is_address = site.is_loopback or bool(site.address and not self._is_loopback)
        return is_address or site.name in self._names

    def _is_own_page(self, origin: str, asked: _Site | None) -> bool:
        scheme, _, rest = origin.partition("://")
        if scheme not in _IMPLIED_PORTS or not (page := _site(rest)) or not asked:
            return False
        if page.is_loopback and asked.is_loopback and page.port == asked.port:
            return True
        return page == asked or page in self._allowed


def refusing_other_sites(app: ASGIApp, own: OwnSite) -> ASGIApp:
    """Middleware, so that it guards every route and file of the application."""

    refusal_of = lru_cache(16)(own.refusal)  # a server's requests nearly all have the same two

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        refusal = refusal_of(headers.get("host"), headers.get("origin"))
        await (problem(403, refusal) if refusal else app)(scope, receive, send)

    return guarded


def _site(name_and_port: str) -> _Site | None:
    if not (found := _NAME_AND_PORT.fullmatch(name_and_port.lower())):
        return None
    port = int(found[2]) if found[2] else None
    name = found[1].strip("[]").removesuffix(".")
    return _Site(name, None if port in _IMPLIED_PORTS.values() else port)


def _allowed_site(given: str) -> _Site:
    if site := _site(given):
        return site
    raise ConfigError(
        f"--allow-host is {given!r}. Give one name in ASCII, with no scheme, path or wildcard, "
        "such as labels.example.org or labels.example.org:8443."
    )


def _allowed_origin(given: str) -> str:
    """As a browser writes it: in lower case, and with no port that the scheme implies."""
    scheme, _, rest = given.lower().removesuffix("/").partition("://")
    if scheme in _IMPLIED_PORTS and _site(rest):
        return f"{scheme}://{rest.removesuffix(f':{_IMPLIED_PORTS[scheme]}')}"
    if given == "*":
        return given
    raise ConfigError(
        f"--allow-origin is {given!r}. Give the page's scheme, name and any port, with no path, "
        "such as https://catalogue.example.org; or * for every site."
    )
