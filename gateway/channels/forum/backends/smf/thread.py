"""An SMF topic's pages, and the source of its posts."""

import re
from datetime import UTC, datetime

from bs4 import Tag

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.backends.bulletin.forms import changed_theme
from gateway.channels.forum.backends.bulletin.shown import ShownPost, ThreadPage, bbcode_of, files_in, member_of
from gateway.channels.forum.backends.smf.login import SmfLogin, error_of, xml_of
from gateway.channels.forum.outcomes import Blocked, Failed
from gateway.channels.forum.protocol import Member, Post

_PAST_THE_END = 2**31 - 1
_QUOTED = re.compile(r"\[quote [^\n]*?\bdate=(\d{1,11})\]\n(.*)\[/quote\]", re.DOTALL)
_DOWNLOAD = r"index\.php\?action=dlattach(?:;topic=[\d.]+)?;attach=(\d+)(?:;image|;preview)*"
_MENTION = re.compile(r"\[member=(\d+)\]([^\[\]\n]{1,80})\[/member\]", re.IGNORECASE)


def thread_page(page: Page) -> ThreadPage:
    if page.status >= 400 or error_of(page):
        raise Failed(Blocked("no_thread", error_of(page) or f"The board answered {page.status}."))
    elements = page.html.select("#forumposts div[id^=msg]")
    posts = [_shown(page, element) for element in elements if re.fullmatch(r"msg\d+", str(element["id"]))]
    if not posts:
        raise changed_theme("the topic's posts")
    if posts[0].id > posts[-1].id:
        raise Failed(Blocked("theme", "Our account is set to show the most recent posts at the top."))
    return ThreadPage(posts, page.link("link[rel=next]"), page.link("link[rel=prev]"), page.served)


def with_mentions(source: str, us: Member) -> tuple[str, list[Member]]:
    others = {id: Member(id, name) for id, name in _MENTION.findall(source) if id != us.id}
    return _MENTION.sub(lambda found: f"@{others.get(found[1], us).name}", source), list(others.values())


def _shown(page: Page, post: Tag) -> ShownPost:
    id = str(post["id"]).removeprefix("msg")
    # A selector that holds the id would be compiled anew for each post.
    body, edit, poster = post.find(id=f"msg_{id}"), post.find(id=f"modified_{id}"), post.select_one(".poster h4")
    if body is None or poster is None:
        raise changed_theme("a post's text or author")
    uploads = ".attachments_bot a[href*=dlattach], .inner a[href*=dlattach], .inner img[src*=dlattach]"
    return ShownPost(
        int(id),
        member_of(poster.select_one("a[href*=profile]")),
        bbcode_of(body),
        is_edited=bool(edit and edit.get_text().strip()),
        is_held=any(name.startswith("approvebg") for name in post.get_attribute_list("class")),
        files=files_in(page, post, uploads, _DOWNLOAD),
    )


class SmfThread:
    def __init__(self, login: SmfLogin) -> None:
        self._login = login
        self._topic = f"{login.browser.root}index.php?topic={login.settings.topic_id}"

    def page_holding(self, post: int | None) -> ThreadPage:
        return self.page_at(f"{self._topic}.msg{post or _PAST_THE_END}")

    def page_at(self, url: str) -> ThreadPage:
        page = self._login.open(url if self._login.browser.owns(url) else f"{self._topic}.0")
        # If the last page is exactly full, a place past the end can give an empty page after it.
        if not page.html.select_one("#forumposts .inner") and (previous := page.link("link[rel=prev]")):
            page = self._login.open(previous)
        return thread_page(page)

    def with_source(self, shown: ShownPost) -> Post:
        us = self._login.us
        is_ours = shown.is_by(us)  # then its source is not worth a request
        xml = None if is_ours else xml_of(self._login.open(f"index.php?action=quotefast;quote={shown.id};xml"))
        quoted = _QUOTED.fullmatch(xml.findtext("quote", "").strip()) if xml is not None else None
        # A locked topic gives no source. `removeNestedQuotes` leaves the end of a nested quote as if it were typed.
        is_whole = quoted and quoted[2].lower().count("[quote") >= shown.text.count("[quote")
        source, mentions = with_mentions(quoted[2].strip("\n") if quoted and is_whole else shown.text, us)
        return Post(
            str(shown.id),
            shown.author,
            datetime.fromtimestamp(int(quoted[1]) if quoted else self._login.pace.now(), UTC),
            source,
            shown.version,
            url=f"{self._topic}.msg{shown.id}#msg{shown.id}",
            is_ours=is_ours,
            may_have_changed=shown.is_edited or not quoted,
            mentions=mentions,
            files=[file for file in shown.files if self._login.browser.owns(file.url)],
        )
