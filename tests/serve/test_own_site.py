"""Which `Host` and `Origin` the server answers."""

import socket
from urllib.parse import urljoin, urlsplit

import pytest
import requests

from conceptbag.serve.own_site import OwnSite
from serve.served import app_of, problem_of, running

SITES = {
    "loopback": OwnSite(),
    "proxied": OwnSite(["Labels.example", "other.example:8443"]),
    "open": OwnSite(["labels.example"], "0.0.0.0", is_loopback=False),
    "shared": OwnSite(allowed_origins=["https://Catalogue.example:443/", "http://localhost:3000"]),
    "public": OwnSite(allowed_origins=["*"]),
}
MACHINE = f"{socket.gethostname()}:8000"
# The site, the Host, the Origin, and the header that is refused.
CASES = [
    ("loopback", "localhost:8000", None, None),
    ("loopback", "LOCALHOST.", None, None),
    ("loopback", None, None, None),  # a health check in HTTP/1.0
    ("loopback", "127.0.0.1:9000", "http://127.0.0.1:9000", None),  # through a tunnel
    ("loopback", "[::1]:8000", "http://[::1]:8000", None),
    ("loopback", "127.0.0.1:8000", "http://localhost:8000", None),
    ("loopback", "localhost:80", "http://localhost", None),
    ("loopback", "evil.example:8000", None, "Host"),
    ("loopback", "evil.example:8000", "http://evil.example:8000", "Host"),
    ("loopback", "localhost.evil.example", None, "Host"),
    ("loopback", "127.0.0.1.evil.example", None, "Host"),
    ("loopback", "evil.example@localhost", None, "Host"),
    ("loopback", "192.0.2.1:8000", None, "Host"),
    ("loopback", "[::1", None, "Host"),
    ("loopback", "", None, "Host"),
    ("loopback", "localhost:8000", "http://evil.example:8000", "Origin"),
    ("loopback", "localhost:8000", "http://localhost:3000", "Origin"),
    ("loopback", "localhost:8000", "http://localhost", "Origin"),
    ("loopback", "localhost:8000", "http://localhost:8000.evil.example", "Origin"),
    ("loopback", "localhost:8000", "app://localhost:8000", "Origin"),
    ("loopback", "localhost:8000", "null", "Origin"),
    ("loopback", "localhost:8000", "", "Origin"),
    ("loopback", None, "null", "Origin"),
    ("proxied", "labels.example", "https://labels.example", None),
    ("proxied", "labels.example:8080", "http://labels.example:8080", None),
    ("proxied", "127.0.0.1:8000", "https://labels.example", None),  # the proxy sets its own Host
    ("proxied", "other.example", "https://other.example:8443", None),  # or drops the port
    ("proxied", "localhost:8000", "http://localhost:8000", None),
    ("proxied", "labels.example", "https://labels.example:3000", "Origin"),
    ("proxied", "sub.labels.example", None, "Host"),
    ("open", "any-name:8000", None, None),
    ("open", "192.0.2.1:8000", "http://192.0.2.1:8000", None),
    ("open", MACHINE, f"http://{MACHINE}", None),
    ("open", "labels.example:8000", "http://labels.example:8000", None),
    ("open", "192.0.2.1:8000", "http://192.0.2.2:8000", "Origin"),
    ("open", "192.0.2.1:8000", "http://evil.example", "Origin"),
    ("open", "192.0.2.1:8000", "null", "Origin"),
    ("open", "evil.example:8000", "http://evil.example:8000", "Host"),
    ("shared", "localhost:8000", "https://catalogue.example", None),
    ("shared", "localhost:8000", "http://localhost:3000", None),
    ("shared", "localhost:8000", "http://catalogue.example", "Origin"),
    ("shared", "localhost:8000", "https://catalogue.example:8443", "Origin"),
    ("shared", "other.example", "https://catalogue.example", "Host"),
    ("public", "localhost:8000", "https://any.example", None),
    ("public", "other.example", "http://other.example", "Host"),
]


@pytest.mark.parametrize(("site", "host", "origin", "refused"), CASES)
def test_only_the_servers_own_names_and_pages_pass(site, host, origin, refused):
    refusal = SITES[site].refusal(host, origin)
    assert f'{refused} "' in refusal if refused else refusal is None


@pytest.mark.parametrize("path", ["/", "/v1/ui/", "/v1/openapi.json", "/v1/projects", "/absent"])
def test_every_path_is_guarded(api, path):
    for header, value in {"Host": "evil.example", "Origin": "http://evil.example"}.items():
        detail = problem_of(requests.get(urljoin(api, path), headers={header: value}), 403)
        assert f'{header} "{value}"' in detail and "--allow-host" in detail


def test_a_form_is_taken_from_the_servers_own_page_only(api):
    url, own = f"{api}projects/stacked/suggest", f"http://{urlsplit(api).netloc}"
    assert requests.post(url, {"text": "a"}, headers={"Origin": own}).json()["results"]
    problem_of(requests.post(url, {"text": "a"}, headers={"Origin": "null"}), 403)


def test_an_allowed_page_may_read_answers_and_failures(stacked):
    page, allows = {"Origin": "https://catalogue.example"}, "Access-Control-Allow-Origin"
    asks = {"Access-Control-Request-Method": "POST"}
    asks["Access-Control-Request-Headers"] = "authorization,content-type"
    with running(app_of({"m": stacked}, token="s3cret", own_site=SITES["shared"])) as url:
        url += "v1/projects/m/suggest"
        responses = [
            requests.options(url, headers=page | asks),
            requests.post(url, {"text": "a"}, headers=page, auth=("", "s3cret")),
            requests.post(url, {"text": "a"}, headers=page),
        ]
        assert [each.status_code for each in responses] == [200, 200, 401]
        assert {each.headers[allows] for each in responses} == {page["Origin"]}
        other = requests.options(url, headers=asks | {"Origin": "https://other.example"})
        assert "--allow-origin" in problem_of(other, 403) and allows not in other.headers
