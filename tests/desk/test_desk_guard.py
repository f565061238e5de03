import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from support import town
from support.keeper import titles
from werkzeug import Response
from werkzeug.test import Client

from eventspider.cli import main
from eventspider.desk.guard import Guard
from eventspider.desk.server import DeskServer


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_sites_request_is_refused_even_with_the_token(keeper, store, headers):
    before, form = titles(store), {"id": town.find(store, "Marlow Quartet").id}

    assert keeper.client.get(keeper.root, headers=headers).status_code == 403
    assert keeper.client.post(f"{keeper.root}events/hide", data=form, headers=headers).status_code == 403
    assert titles(store) == before


def test_nothing_is_served_without_the_token(keeper):
    token = keeper.root.strip("/")
    for path in ("/", "/queue", "/static/desk.js", f"/{token[:-1]}/", f"/{token}x/", "/caf%C3%A9/", f"/?token={token}"):
        response = keeper.client.get(path)
        assert response.status_code == 403 and token not in response.text, path


def test_the_address_for_the_browsers_command_line_works_once():
    guard = Guard(Response("in"))
    client, path = Client(guard), f"/{guard.single_use_token}/"

    assert client.get(path, follow_redirects=True).text == "in"
    assert client.get(path).status_code == 403
    assert client.get("/None/").status_code == 403
    assert Guard(Response()).token != guard.token


def test_the_token_is_never_a_referrer_and_the_desk_is_never_framed(keeper):
    for path in ("", "queue", "no-such-screen"):
        headers = keeper.get(path).headers
        assert headers["Referrer-Policy"] == "same-origin"
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_it_listens_on_loopback_only(keeper):
    with closing(DeskServer(keeper.desk)) as server:
        assert server.address == ("127.0.0.1", urlsplit(server.url).port)


def test_a_port_in_use_is_explained(town_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status = main(["review", "--no-browser", "--store", str(town_path), "--port", str(taken.getsockname()[1])])

    assert status == 1
    assert "Choose another --port" in capsys.readouterr().err
