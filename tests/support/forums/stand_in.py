"""What every stand-in forum has: a server on loopback, members, a thread, private messages, and obstacles to switch on.

A kind of forum adds `kind`, `settings` and `respond`, and names the obstacles that it can show in `OBSTACLES`.
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import msgspec

from gateway.channels.forum.backends.pace import Pace
from gateway.settings.forums import Forum

OUR_NAME = "Fieldpost"
PASSWORD = "s3cret-Pa55"


class Clock:
    """The time by `source`, plus all that has been slept, which takes no real time."""

    def __init__(self, source=time.time):
        self.source, self.slept = source, 0.0

    def now(self):
        return self.source() + self.slept

    def sleep(self, seconds):
        self.slept += seconds


@dataclass
class StoredPost:
    id: str
    author: str
    text: str
    made: float
    pictures: dict = field(default_factory=dict)  # from a file's name to its bytes
    recipient: str | None = None  # of a private message
    is_held: bool = False
    is_marked_edited: bool = False
    is_deleted: bool = False


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: object
    body: bytes

    def form(self):
        """Pairs of a name and its text, or for a file, its name and bytes."""
        if not (boundary := re.search(r"boundary=(\S+)", self.headers.get("Content-Type", ""))):
            return parse_qsl(self.body.decode(), keep_blank_values=True)
        pairs = []
        for part in self.body.split(b"--" + boundary[1].encode())[1:-1]:
            head, _, content = part[2:-2].partition(b"\r\n\r\n")
            name, file = re.search(r'name="(.*?)"(?:; filename="(.*?)")?', head.decode()).groups()
            pairs.append((name, (file, content) if file else content.decode()))
        return pairs


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (answer := self.server.forum.answer(Request(self.command, url.path, url.query, self.headers, body))):
            return
        status, content, headers = answer
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in [
            ("Content-Length", len(content)),
            *(headers.items() if isinstance(headers, dict) else headers),
        ]:
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def date_time_string(self, timestamp=None):
        return formatdate(self.server.forum.clock.now(), usegmt=True)

    def log_message(self, *_):
        pass


class StandIn:
    """Use it in a `with`. Add to `obstacles` the name of any `Obstacle` in `OBSTACLES`, or "down"."""

    kind: str
    OBSTACLES = frozenset({"challenge"})

    def __init__(self, now=time.time):
        self.clock = Clock(now)
        self.pace = Pace(self.clock.now, self.clock.sleep)  # for a back end, whose waits then take no time
        self.names, self.thread, self.messages, self.requests = {}, [], [], []
        self.obstacles = set()
        self.closed_inboxes = set()  # members who cannot be sent a private message
        self.drop_after_taking = False  # hang up, once, after taking our next post or private message
        self.mishaps = {}  # from a path to the answer that its next request gets instead
        self.lock = threading.RLock()
        self._ids = count(101)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.forum = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.us = self.add_member(OUR_NAME)
        self.post_as(self.add_member("Founder"), "This thread is for the campaign.")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def settings(self):
        """The keys of its [[forums]] table, less `kind`, `campaign` and `orders`."""
        raise NotImplementedError

    def respond(self, request):
        """The status, the body (bytes, text or JSON) and the headers."""
        raise NotImplementedError

    def settings_toml(self, campaign, **changes):
        return "[[forums]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in self._table(campaign, changes).items())

    def forum_settings(self, campaign="ford", **changes):
        return msgspec.convert(self._table(campaign, changes), Forum)

    def _table(self, campaign, changes):
        return {"kind": self.kind, "campaign": campaign, "orders": True} | self.settings() | changes

    def answer(self, request):
        with self.lock:
            self.requests.append(f"{request.method} {request.path}?{request.query}")
            if "down" in self.obstacles:
                return 503, "Service Unavailable", {}
            if "challenge" in self.obstacles:
                return 403, "<title>Just a moment...</title>", {"cf-mitigated": "challenge"}
            if request.path in self.mishaps:
                return self.mishaps.pop(request.path)
            before = len(self.thread) + len(self.messages)
            answer = self.respond(request)
            if self.drop_after_taking and len(self.thread) + len(self.messages) > before:
                self.drop_after_taking = False
                return None
            return answer

    def new_id(self):
        return str(next(self._ids))

    def add_member(self, name):
        self.names[id := self.new_id()] = name
        return id

    def post_as(self, member, text, pictures=None, *, held=False):
        with self.lock:
            self.thread.append(
                StoredPost(self.new_id(), member, text, self.clock.now(), dict(pictures or {}), None, held)
            )
            return self.thread[-1].id

    def message_from(self, member, text, to=None):
        with self.lock:
            self.messages.append(StoredPost(self.new_id(), member, text, self.clock.now(), recipient=to or self.us))
            return self.messages[-1].id

    def post(self, id):
        return next((post for post in self.thread if post.id == id and not post.is_deleted), None)

    def edit(self, id, text, *, marked=True):
        self.post(id).text = text
        self.post(id).is_marked_edited |= marked

    def approve(self, id):
        self.post(id).is_held = False

    def delete(self, id):
        self.post(id).is_deleted = True

    @property
    def posts(self):
        """The thread as a member sees it."""
        return [post for post in self.thread if not (post.is_held or post.is_deleted)]

    @property
    def our_posts(self):
        return [post for post in self.posts if post.author == self.us]

    def messages_to(self, member):
        return [message for message in self.messages if message.recipient == member and not message.is_deleted]
