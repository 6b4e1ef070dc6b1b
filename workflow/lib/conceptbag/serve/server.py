"""Take a port, load the models, and answer until told to stop."""

import errno
import logging
import os
import socket
import sys
from collections.abc import Sequence
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits

from conceptbag.errors import ConfigError
from conceptbag.serve.access import TOKEN_VARIABLE, token_from_environment
from conceptbag.serve.app import make_app
from conceptbag.serve.own_site import OwnSite
from conceptbag.serve.project_ids import folders_by_id
from conceptbag.serve.projects import Project, kept_fresh
from conceptbag.serve.time_limits import SECONDS_TO_SEND, timed_app, timed_protocol

_SECONDS_TO_FINISH = 30  # for the requests under way at a stop
# Each time that a short request needs Python's lock, it may wait this long for a long one that is
# being scored. Python's own default is 5 ms.
SECONDS_A_THREAD_RUNS = 0.0005
_log = logging.getLogger(__name__)


def serve_models(
    models: Sequence[str],
    *,
    host: str,
    port: int,
    precision: float | None,
    language: str | None,
    most_bytes: int,
    allowed_hosts: Sequence[str],
    allowed_origins: Sequence[str],
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger(__package__).setLevel(logging.INFO)
    token, folders = token_from_environment(), folders_by_id(models)
    with listen(host, port) as listener:  # first, since models may take long to load
        is_loopback = ip_address(listener.getsockname()[0]).is_loopback
        own_site = OwnSite(allowed_hosts, host, is_loopback, allowed_origins)
        projects = {
            name: Project(name, folder, precision, language) for name, folder in folders.items()
        }
        server = quiet_server(make_app(projects, most_bytes, token, own_site))
        if not token and (not is_loopback or "*" in allowed_origins):
            _log.warning(
                "Anyone who can reach this port can use the models. Set %s to need a token.",
                TOKEN_VARIABLE,
            )
        _log.info("Serving at %s until Ctrl-C.", url_of(listener))
        sys.setswitchinterval(SECONDS_A_THREAD_RUNS)
        # The matrices of one request are too small for BLAS's threads to pay.
        with threadpool_limits(1), kept_fresh(projects.values()):
            server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host:  # which would mean every address
        raise ConfigError("--host is empty. Give an address of this machine, or leave it out.")
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the second is for a name that cannot be encoded
        raise ConfigError(_why_not(host, port, getattr(error, "errno", None))) from None
    # Or an answer's body would wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def quiet_server(app: ASGIApp, seconds_to_send: float = SECONDS_TO_SEND) -> uvicorn.Server:
    """With no log of requests, since a client may put a text or a token into the URL."""
    return uvicorn.Server(
        uvicorn.Config(
            timed_app(app),
            http=timed_protocol(seconds_to_send),
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
    )


def _why_not(host: str, port: int, number: int | None) -> str:
    if number == errno.EADDRINUSE:
        return (
            f"Port {port} of {host} is taken. Stop the program that has it, or give another "
            "--port; 0 finds a free one."
        )
    if number == errno.EACCES:
        return f"You may not use port {port}. Give a --port above 1023."
    reason = os.strerror(number) if number and number > 0 else "No such address is known"
    return f"Cannot listen on {host}: {reason}. Give --host an address of this machine."
