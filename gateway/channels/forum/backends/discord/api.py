"""A bot's requests: its token, Discord's rate limits, and what Discord's error codes mean."""

import json
import mimetypes
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any, TypeVar

import httpx

from gateway.channels.forum.backends.connection import Connection, Rejected, before_posting, json_object, seconds_in
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, TryLater, Unreachable
from gateway.settings.forums import Discord

T = TypeVar("T")

USER_AGENT = {"User-Agent": f"DiscordBot (fieldpost, {version('fieldpost')})"}
_SHORTEST_GAP_SECONDS = 1 / 40  # a bot may make 50 requests a second
_LONGEST_SLEEP_SECONDS = 5
_EVERY_ROUTE = "global"
_CLOUDFLARE = 40333
_OPENING_TOO_FAST, _OPENING_PAUSE_SECONDS = 40003, 600
_TOO_MANY_EDITS = 30046
_NO_WAY_TO_MEMBER = (10013, 50007, 50033, 50278)


class Api:
    def __init__(self, settings: Discord, waits: Mapping[str, float], pace: Pace) -> None:
        token = settings.bot_token.strip().removeprefix("Bot ")
        self.connection = Connection("Discord", {"Authorization": f"Bot {token}", **USER_AGENT}, token)
        self.url = settings.api_url.rstrip("/")
        self._waits = dict(waits)
        self._pace = pace
        self._next_request = 0.0

    @property
    def waits(self) -> dict[str, float]:
        """Until when each route's allowance is used up."""
        return {route: until for route, until in self._waits.items() if until > self._pace.now()}

    def get(self, path: str, kind: type[T], **query: str | int) -> T:
        with before_posting():
            return self.call("GET", path, kind, params=query)

    def get_if_there(self, path: str, kind: type[T]) -> T | None:
        try:
            return self.get(path, kind)
        except Rejected as rejected:
            if rejected.status == 404:
                return None
            raise

    def call(self, method: str, path: str, kind: type[T], **content: Any) -> T:
        route = " ".join([method, *path.split("/")[1:3]])  # a channel's routes may share a bucket, so all wait
        self._keep_to_limits(route)
        try:
            response = self.connection.request(method, self.url + path, **content)
        except Rejected as rejected:
            self._note_allowance(route, rejected.response)
            outcome = _meaning(rejected)
            if isinstance(outcome, TryLater) and outcome.seconds:
                is_global = json_object(rejected.response).get("global")
                self._waits[_EVERY_ROUTE if is_global else route] = self._pace.now() + outcome.seconds
            raise Rejected(outcome, rejected.response) from None
        self._note_allowance(route, response)
        return self.connection.decoded(response, kind)

    def _keep_to_limits(self, route: str) -> None:
        until = max(self._next_request, self._waits.get(route, 0), self._waits.get(_EVERY_ROUTE, 0))
        if (seconds := until - self._pace.now()) > _LONGEST_SLEEP_SECONDS:
            raise Failed(TryLater(seconds, "Discord has asked us to wait."))
        self._pace.wait_until(until)
        self._next_request = self._pace.now() + _SHORTEST_GAP_SECONDS

    def _note_allowance(self, route: str, response: httpx.Response) -> None:
        if response.headers.get("X-RateLimit-Remaining") == "0":
            self._waits[route] = self._pace.now() + (seconds_in(response.headers.get("X-RateLimit-Reset-After")) or 0)


def code_of(rejected: Rejected) -> object:
    return json_object(rejected.response).get("code")


def _meaning(rejected: Rejected) -> Failure:
    code = code_of(rejected)
    if rejected.status == 401:
        return Blocked("password", rejected.why)
    if code == _CLOUDFLARE:
        return Blocked("challenge", rejected.why)
    if code in _NO_WAY_TO_MEMBER:
        return Unreachable(rejected.why)
    if code in (_OPENING_TOO_FAST, _TOO_MANY_EDITS) and not isinstance(rejected.outcome, TryLater):
        return TryLater(_OPENING_PAUSE_SECONDS, rejected.why)
    return rejected.outcome


def message_body(text: str, pictures: Mapping[str, bytes], **fields: object) -> dict[str, Any]:
    """As httpx takes it: JSON, unless there are files."""
    payload = _payload(text, pictures) | fields
    return _form(payload, pictures) if pictures else {"json": payload}


def webhook_body(text: str, pictures: Mapping[str, bytes]) -> dict[str, Any]:
    return _form(_payload(text, pictures), pictures)


def _payload(text: str, pictures: Mapping[str, bytes]) -> dict[str, object]:
    """The message pings no one, and in an edit its pictures replace the old ones."""
    attachments = [{"id": number, "filename": name} for number, name in enumerate(pictures)]
    return {"content": text, "allowed_mentions": {"parse": []}, "attachments": attachments}


def _form(payload: Mapping[str, object], pictures: Mapping[str, bytes]) -> dict[str, Any]:
    files = [
        (f"files[{number}]", (name, content, mimetypes.guess_type(name)[0]))
        for number, (name, content) in enumerate(pictures.items())
    ]
    return {"files": [("payload_json", (None, json.dumps(payload).encode(), "application/json")), *files]}
