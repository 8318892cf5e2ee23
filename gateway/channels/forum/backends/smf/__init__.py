"""SMF 2.1, used through the pages of its default theme."""

from collections.abc import Mapping
from typing import Any

from gateway.channels.forum.backends.bulletin.backend import BulletinBackend
from gateway.channels.forum.backends.pace import REAL_TIME, Pace
from gateway.channels.forum.backends.smf.inbox import SmfInbox
from gateway.channels.forum.backends.smf.login import SmfLogin
from gateway.channels.forum.backends.smf.thread import SmfThread
from gateway.channels.forum.backends.smf.writer import SmfWriter
from gateway.settings.forums import Smf


class SmfBackend(BulletinBackend):
    def __init__(self, settings: Smf, session: Mapping[str, Any], pace: Pace = REAL_TIME) -> None:
        login = SmfLogin(settings, session, pace)
        thread, inbox = SmfThread(login), SmfInbox(login)
        super().__init__(login, thread, inbox, SmfWriter(login, thread, inbox))
