"""SMF's private messages, read from the feed that has both those to us and those from us."""

import html
import re
from collections.abc import Collection, Mapping
from datetime import datetime
from xml.etree.ElementTree import Element

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.backends.bulletin.forms import changed_theme
from gateway.channels.forum.backends.smf.login import SmfLogin, error_of, session_check, xml_of
from gateway.channels.forum.backends.smf.thread import with_mentions
from gateway.channels.forum.outcomes import Blocked, Failed
from gateway.channels.forum.protocol import Member, Place, Post, Reading

_FEW, _MOST = 10, 255  # the feed gives no more
_FEED = "index.php?action=.xml;type=smf;sa=personal_messages;limit={}"
_INBOX = "index.php?action=pm;f=inbox"
_CONFIRMED_SECONDS = 60
_CONFIRMED_SECONDS_IN_POLL = 3600  # reading the thread confirms it, and an idle poll has no request to spare

Message = tuple[Post, list[str]]  # with its recipients' ids


def messages_in(page: Page, us: Member) -> list[Message]:
    """Newest first."""
    feed = xml_of(page)
    if feed is None or not feed.tag.endswith("xml-feed"):
        if said := error_of(page):
            raise Failed(Blocked("no_messages", said))
        raise changed_theme("the feed of private messages, which came with SMF 2.1")
    try:
        return [_message(entry, us) for entry in feed.iter("personal_message")]
    except (KeyError, ValueError):
        raise changed_theme("a private message's id or time") from None


def _message(entry: Element, us: Member) -> Message:
    sender = Member(entry.findtext("sender/id", "0"), html.unescape(entry.findtext("sender/name", "")))
    body = html.unescape(re.sub(r"<br\s*/?>", "\n", entry.findtext("body", ""))).replace("\xa0", " ")
    source, mentions = with_mentions(body, us)
    sent = {child.tag: child for child in entry}["sent_date"].attrib["UTC"]
    post = Post(
        str(int(entry.findtext("id", ""))),
        None if sender.id == "0" else sender,
        datetime.fromisoformat(f"{sent}Z"),
        source,
        version="sent",  # it cannot be edited
        is_private=True,
        is_ours=sender.id == us.id,
        mentions=mentions,
    )
    return post, [recipient.text or "" for recipient in entry.findall("recipient/id")]


class SmfInbox:
    def __init__(self, login: SmfLogin) -> None:
        self._login = login
        self._is_beyond_feed = False

    def end(self) -> Place:
        return {"last": max((int(post.id) for post, _ in self._newest(1)), default=0)}

    def read(self, place: Place, known: Mapping[str, str]) -> Reading:
        for limit in (_FEW, _MOST):
            unread = [
                post for post, _ in self._newest(limit, _CONFIRMED_SECONDS_IN_POLL) if int(post.id) > place["last"]
            ]
            if len(unread) < limit:
                break
        received = [post for post in reversed(unread) if not post.is_ours]
        # Older ones come within the feed's reach once these have been cleared.
        self._is_beyond_feed = len(unread) == _MOST and bool(received)
        last = int(unread[0].id) if unread and not self._is_beyond_feed else place["last"]
        return Reading([post for post in received if post.id not in known], {"last": last})

    def clear(self, ids: Collection[str]) -> None:
        """An inbox has no limit unless the administrator sets one, and then its page has a gauge."""
        page = self._login.open(_INBOX)
        if self._is_beyond_feed or page.html.select_one(".capacity_bar"):
            url = f"{self._login.browser.root}index.php?action=pm;sa=pmactions;f=inbox;{session_check(page)}"
            self._login.browser.send(url, [(f"pm_actions[{id}]", "delete") for id in ids])

    def find(self, reference: str, recipient: Member) -> str | None:
        for limit in (_FEW, _MOST):
            messages = self._newest(limit)
            for post, recipients in messages:
                if post.is_ours and recipient.id in recipients and f"]{reference}[" in post.source.rpartition("\n")[2]:
                    return post.id
            if len(messages) < limit:
                break
        return None

    def check(self) -> None:
        page = self._login.open(_INBOX)
        if said := error_of(page):
            raise Failed(Blocked("no_messages", said))
        self._newest(1)
        gauge = page.words(".capacity_bar + span")
        if (percent := re.search(r"(\d+)(?:[.,]\d+)?\s*%", gauge)) and int(percent[1]) >= 100:
            raise Failed(Blocked("full_inbox", gauge))

    def _newest(self, limit: int, trust_seconds: float = _CONFIRMED_SECONDS) -> list[Message]:
        login = self._login
        page = login.open(_FEED.format(limit))
        if "<personal_message" not in page.text and not login.was_confirmed_within(trust_seconds):
            cookies = dict(login.browser.cookies)
            login.open("index.php")  # a guest is given an empty feed, and no error
            if login.browser.cookies != cookies:
                page = login.open(_FEED.format(limit))
        return messages_in(page, login.us)
