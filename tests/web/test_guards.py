import re

import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from gateway.channels.web.application import application
from gateway.channels.web.forms import form_route
from gateway.channels.web.guards import Policy, csrf_token
from gateway.channels.web.listener import WebListener
from gateway.errors import UserError
from templates.wording import Wording
from tests.support.browser import axe, scrolls_sideways


def echo(request, form):
    return PlainTextResponse(f"{form.get('words')} {[upload.content for upload in form.uploads('file')]}")


def fail(request):
    raise KeyError("a sealed order")


@pytest.fixture(scope="module")
def url():
    routes = [
        Route("/token", lambda request: PlainTextResponse(csrf_token(request))),
        Route("/fail", fail),
        form_route("/echo", echo, most_bytes=2000, most_files=1),
    ]
    policy = Policy(b"secret", "test", url="https://club.example/war")
    with WebListener(application(routes, policy, Wording()), "127.0.0.1", 0) as listener:
        yield f"{listener.url}/war"


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, verify=False) as client:
        client.token = client.get("/token").text
        yield client


def test_a_form_needs_the_token_of_its_own_browser(client):
    assert client.post("/echo", data={"csrf": client.token, "words": "hi"}).text == "hi []"
    assert client.post("/echo", headers={"X-CSRF-Token": client.token}).status_code == 200
    assert [client.post("/echo", data={"csrf": token}).status_code for token in ("", "é", "0" * 32)] == [403] * 3
    client.cookies.clear()
    assert client.post("/echo", data={"csrf": client.token}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "club.example"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Origin": "https://club.example"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "club.example.other.example"}, 400),
        ({"Host": "["}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "club.example", "Origin": "http://club.example"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin_must_be_ours(client, headers, status):
    assert client.post("/echo", data={"csrf": client.token}, headers=headers).status_code == status


def test_cookies_are_kept_from_scripts_other_sites_and_plain_http(client):
    client.cookies.clear()
    flags = client.get("/token", headers={"Host": "club.example"}).headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=lax", "Secure", "Path=/war"} <= set(flags)


def test_a_form_has_limits(client):
    token = {"csrf": client.token}
    assert client.post("/echo", data=token, files={"file": b"one"}).text == " [b'one']"
    assert client.post("/echo", data=token, files=[("file", b"one"), ("file", b"two")]).status_code == 413
    assert "up to 2.0 KiB" in client.post("/echo", data=token, files={"file": b"x" * 3000}).text
    typed = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/echo", content=iter([b"words=", b"x" * 3000]), headers=typed).status_code == 413
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert client.post("/echo", content=b"nonsense", headers=broken).status_code == 400


def test_every_answer_has_the_policy_and_a_fault_shows_nothing(client, caplog):
    paths = ("/token", "/fail", "/echo", "/none", "/assets/web/site.css", "/assets/web/base.html")
    answers = [client.get(path) for path in paths]
    assert [answer.status_code for answer in answers] == [200, 500, 405, 404, 200, 404]
    for answer in answers:
        assert re.fullmatch("default-src 'none';(?!.*unsafe).*", answer.headers["content-security-policy"])
    assert "KeyError" in caplog.text and "sealed" not in answers[1].text


def test_a_port_in_use_is_explained(url):
    with pytest.raises(UserError, match=r"Cannot listen on 127.0.0.1:\d+: .*\nTry another."):
        WebListener(echo, "127.0.0.1", httpx.URL(url).port, "Try another.")


def test_the_plain_page_passes_axe_and_axe_can_fail(url, open_page):
    page = open_page()
    page.goto(f"{url}/none")
    assert page.inner_text("h1") == "No such page" and not axe(page) and not scrolls_sideways(page)
    page.evaluate("document.querySelector('main').append(document.createElement('input'))")
    assert "label" in axe(page)[0]
