"""A real board behind the stand-ins' interface, for when the environment names one.

FIELDPOST_TEST_SMF_URL, _TOPIC, _USERNAME and _PASSWORD are ours, and _MEMBER and _MEMBER_PASSWORD another member's.
For phpBB they begin FIELDPOST_TEST_PHPBB. The tests post in that topic, and keep to the default flood limits.
"""

import os
import secrets

import msgspec

from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.backends.pace import REAL_TIME
from gateway.channels.forum.protocol import Draft
from gateway.settings.forums import Forum

REAL_KINDS = [kind for kind in ("smf", "phpbb") if f"FIELDPOST_TEST_{kind.upper()}_URL" in os.environ]


class RealBoard:
    """The other member writes through a back end too, so their posts end in a reference."""

    pace = REAL_TIME

    def __init__(self, kind):
        self.kind = kind
        login = {"username": self._variable("MEMBER"), "password": self._variable("MEMBER_PASSWORD")}
        self._member = open_backend(self.forum_settings(**login), {})
        self.session = {}  # ours, kept from test to test for the sake of the flood limits
        self.us = None

    def _variable(self, name):
        return os.environ[f"FIELDPOST_TEST_{self.kind.upper()}_{name}"]

    def forum_settings(self, **changes):
        table = {key: self._variable(key.upper()) for key in ("url", "username", "password")}
        table |= {"kind": self.kind, "campaign": "ford", "orders": True, "topic_id": int(self._variable("TOPIC"))}
        return msgspec.convert(table | changes, Forum)

    def add_member(self, name):
        return self._member.us.id

    def post_as(self, member, text, pictures=None):
        self._wait_for_shared_limit()
        id = self._member.post(_draft(text, pictures))
        self._wait_for_shared_limit()
        return id

    def edit(self, id, text):
        assert self._member.edit(id, _draft(text))

    def message_from(self, member, text):
        self._wait_for_shared_limit()
        id = self._member.send_privately(self.us, _draft(text))
        self._wait_for_shared_limit()
        return id

    def _wait_for_shared_limit(self):
        """SMF's limit is for each IP address, whoever the member."""
        if self.kind == "smf":
            self.pace.sleep(6.3)

    def watch_member(self):
        """A function that gives the private messages that the other member has had since now."""
        place = self._member.end_of_inbox()

        def received():
            posts = self._member.read_inbox(place, {}, []).posts
            self._member.clear_inbox(posts)
            return [post.source for post in posts]

        return received

    def close(self):
        self._member.close()


def _draft(text, pictures=None):
    return Draft(f"t-{secrets.token_hex(4)}", "A test", text, pictures or {})
