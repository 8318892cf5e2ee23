"""Posting through a webhook. It has no nonce and cannot list its messages, so a lost answer stays unknown."""

from typing import Any
from urllib.parse import parse_qsl

from gateway.channels.forum.backends.connection import Connection, Rejected, before_posting, json_object
from gateway.channels.forum.backends.discord.api import USER_AGENT, webhook_body
from gateway.channels.forum.outcomes import Blocked, Failed, Unknown
from gateway.channels.forum.protocol import Draft, Member
from gateway.settings.forums import Discord


class DiscordWebhook:
    def __init__(self, settings: Discord) -> None:
        self._url, _, query = (settings.webhook_url or "").strip().partition("?")
        self._query = dict(parse_qsl(query))  # it may name a thread
        self._connection = Connection("Discord", USER_AGENT, self._url.rstrip("/").rpartition("/")[2])

    @property
    def session(self) -> dict[str, Any]:
        return {}

    def post(self, draft: Draft) -> str:
        body = webhook_body(draft.text, draft.pictures)
        response = self._connection.request("POST", self._url, params=self._query | {"wait": "true"}, **body)
        if id := json_object(response).get("id"):
            return str(id)
        raise Failed(Unknown("Discord's answer names no message. Check its address."))

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        raise Failed(Unknown("A webhook cannot see whether its post reached Discord."))

    def check(self) -> list[Blocked]:
        try:
            with before_posting():
                self._connection.request("GET", self._url)
        except Rejected as rejected:
            if isinstance(rejected.outcome, Blocked):
                return [rejected.outcome]
            if rejected.status in (401, 403, 404):
                return [Blocked("no_thread" if rejected.status == 404 else "password", rejected.why)]
            raise
        return []

    def close(self) -> None:
        self._connection.close()
