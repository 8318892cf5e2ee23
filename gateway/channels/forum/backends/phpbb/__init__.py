"""phpBB 3.3, used through the pages of its default theme."""

from collections.abc import Mapping
from typing import Any

from gateway.channels.forum.backends.bulletin.backend import BulletinBackend
from gateway.channels.forum.backends.pace import REAL_TIME, Pace
from gateway.channels.forum.backends.phpbb.inbox import PhpBBInbox
from gateway.channels.forum.backends.phpbb.login import PhpBBLogin
from gateway.channels.forum.backends.phpbb.thread import PhpBBThread
from gateway.channels.forum.backends.phpbb.writer import PhpBBWriter
from gateway.settings.forums import PhpBB


class PhpBBBackend(BulletinBackend):
    def __init__(self, settings: PhpBB, session: Mapping[str, Any], pace: Pace = REAL_TIME) -> None:
        login = PhpBBLogin(settings, session, pace)
        thread, inbox = PhpBBThread(login), PhpBBInbox(login)
        super().__init__(login, thread, inbox, PhpBBWriter(login))
