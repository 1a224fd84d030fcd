import socket

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from carryforward.web.guard import Guard
from carryforward.web.listening import listen

OWN = "http://127.0.0.1:8800"


def status(method="GET", path="/secret/", client="127.0.0.1", **headers):
    guarded = Guard(PlainTextResponse("in"), "secret", 8800)
    given = {name.replace("_", "-"): value for name, value in headers.items()}
    return TestClient(guarded, OWN, client=(client, 50000)).request(method, path, headers=given).status_code


@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"path": "/secret"},
        {"method": "POST", "origin": OWN, "sec_fetch_site": "same-origin"},
        {"method": "POST", "host": "localhost:8800", "origin": "http://localhost:8800"},
        {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"},
    ],
)
def test_the_person_gets_in(request_):
    assert status(**request_) == 200


@pytest.mark.parametrize(
    "request_",
    [
        {"path": "/"},
        {"path": "/secre/"},
        {"path": "/secrets/"},
        {"path": "/sécret/"},
        {"client": "192.0.2.1"},
        {"host": "elsewhere.test:8800"},
        {"host": "elsewhere.test:8800", "origin": "http://elsewhere.test:8800", "method": "POST"},
        {"origin": "http://elsewhere.test"},
        {"method": "POST"},
        {"method": "POST", "origin": "null"},
        {"method": "POST", "origin": "http://127.0.0.1:3000"},
        {"sec_fetch_site": "same-site", "sec_fetch_dest": "image"},
    ],
)
def test_all_else_is_refused(request_):
    assert status(**request_) == 403


def test_a_port_in_use_is_a_clear_error(carry):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = carry("ui", "--port", taken.getsockname()[1])
    assert (result.status, "cannot be used" in result.err) == (1, True)


def test_an_answers_body_does_not_wait_for_its_headers_to_be_acknowledged():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
