"""phpBB's private messages. Its inbox holds 50, and keeps further ones back until they are released."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.backends.bulletin.forms import Form, changed_theme
from gateway.channels.forum.backends.bulletin.shown import ShownPost, bbcode_of, member_of
from gateway.channels.forum.backends.phpbb.login import PhpBBLogin, notice_of
from gateway.channels.forum.backends.phpbb.thread import quoted_source, uploads_in
from gateway.channels.forum.outcomes import Blocked, Failed
from gateway.channels.forum.protocol import Member, Place, Post, Reading

_MOST_PAGES = 20
_RECENT_MESSAGES = 10
_RELEASE = "a[href*='release=1']"


def rows_in(page: Page) -> dict[int, tuple[str, set[str]]]:
    """Each message's address, and the ids of its sender or recipients."""
    rows = {}
    for row in page.html.select(".pmlist li"):
        links = [page.address(link["href"]) for link in row.select("a[href]")]
        members = {found[1] for link in links if (found := re.search(r"[?&]u=(\d+)", link))}
        for link in links:
            if found := re.search(r"mode=view&.*\bp=(\d+)", link):
                rows[int(found[1])] = (link, members)
    return rows


def message_in(page: Page, id: int) -> ShownPost | None:
    message = page.html.select_one(".postbody")
    body = message and message.select_one(".content")
    if not (message and body):
        if notice_of(page):  # its sender has withdrawn it
            return None
        raise changed_theme("a private message's text")
    sender = message.select_one("p.author [class^=username], p.author a[href*='u=']")  # no link if they are deleted
    return ShownPost(id, member_of(sender), bbcode_of(body), files=uploads_in(page, message))


class PhpBBInbox:
    def __init__(self, login: PhpBBLogin) -> None:
        self._login = login

    def end(self) -> Place:
        return {"since": max(rows_in(self._folder("inbox")), default=0)}

    def read(self, place: Place, known: Mapping[str, str]) -> Reading:
        page = self._folder("inbox")
        if page.link(_RELEASE):
            page = self._release(page, known)
        fresh: dict[int, str] = {}
        for listing in self._pages(page):
            rows = {
                id: url for id, (url, _) in rows_in(listing).items() if id > place["since"] and str(id) not in known
            }
            if not rows:
                break
            fresh |= rows
        if not fresh and page.link(_RELEASE):
            raise _full(page)
        messages = (self._message(id, fresh[id]) for id in sorted(fresh))
        return Reading([message for message in messages if message], place)

    def clear(self, ids: Collection[str]) -> None:
        form = Form(self._folder("inbox"), "form#viewfolder", "the inbox's form")
        marked = [("marked_msg_id[]", id) for id in ids]
        values = {"mark_option": "delete_marked", "submit_mark": "Go", "cur_folder_id": "0"}
        answer = self._login.submit(form, [*form.filled(values), *marked])
        if button := answer.html.select_one("form#confirm [name=confirm]"):  # else we may not, and it will fill
            question = Form(answer, "form#confirm", "its question")
            self._login.browser.send(question.action, question.filled({"confirm": str(button.get("value"))}))

    def find(self, reference: str, recipient: Member) -> str | None:
        for folder in ("outbox", "sentbox"):  # in the order in which a message moves
            rows = rows_in(self._folder(folder))
            for id in sorted((id for id in rows if recipient.id in rows[id][1]), reverse=True)[:_RECENT_MESSAGES]:
                message = message_in(self._login.open(rows[id][0]), id)
                if message and message.has_reference(reference):
                    return str(id)
        return None

    def check(self) -> None:
        page = self._folder("inbox")
        counts = re.search(r"\((\d+)\D+(\d+)\D*\)", page.words("#viewfolder p"))
        if page.link(_RELEASE) or (counts and int(counts[1]) >= int(counts[2]) > 0):
            raise _full(page)

    def _folder(self, name: str) -> Page:
        page = self._login.open(f"ucp.php?i=pm&folder={name}")
        if page.html.select_one("#viewfolder, .pmlist"):
            return page
        raise Failed(Blocked("no_messages", notice_of(page))) if notice_of(page) else changed_theme(f"the {name}")

    def _pages(self, page: Page) -> Iterator[Page]:
        for _ in range(_MOST_PAGES):
            yield page
            if not (following := page.link("a[rel=next]")):
                return
            page = self._login.open(following)

    def _release(self, page: Page, known: Mapping[str, str]) -> Page:
        if stored := [str(id) for listing in self._pages(page) for id in rows_in(listing) if str(id) in known]:
            self.clear(stored)
        return self._login.open(page.link(_RELEASE) or page.url)

    def _message(self, id: int, url: str) -> Post | None:
        page = self._login.open(url)
        if not (shown := message_in(page, id)):
            return None
        quote = page.link(".post-buttons a[href*='action=quote&']")
        source, made = (quote and quoted_source(self._login.open(quote))) or (shown.text, self._login.pace.now())
        return Post(
            str(id),
            shown.author,
            datetime.fromtimestamp(made, UTC),
            source,
            version="listed",
            is_private=True,
            is_ours=shown.is_by(self._login.us),
            may_have_changed=True,  # its sender could edit it until we listed the inbox, and no longer can
            files=[file for file in shown.files if self._login.browser.owns(file.url)],
        )


def _full(page: Page) -> Failed:
    return Failed(Blocked("full_inbox", page.words("#viewfolder p") or "The inbox has no room for new messages."))
