"""A phpBB topic's pages, and the source of its posts."""

import re
from datetime import UTC, datetime

from bs4 import Tag

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.backends.bulletin.forms import changed_theme
from gateway.channels.forum.backends.bulletin.shown import ShownPost, ThreadPage, bbcode_of, files_in, member_of
from gateway.channels.forum.backends.phpbb.login import PhpBBLogin, notice_of
from gateway.channels.forum.outcomes import Blocked, Failed
from gateway.channels.forum.protocol import FileLink, Post

_PAST_THE_END = 2**31 - 1
_DOWNLOAD = r"download/file\.php\?id=(\d+)(?:&mode=view)?"
_QUOTED = re.compile(r"\[quote[^\n]*?\btime=(\d{1,11})(?: \w+=\d+)*\](.*)\[/quote\]", re.DOTALL)


def thread_page(page: Page) -> ThreadPage:
    elements = [element for element in page.html.select("div.post[id]") if re.fullmatch(r"p\d+", str(element["id"]))]
    if not elements and (page.status >= 400 or notice_of(page)):
        raise Failed(Blocked("no_thread", notice_of(page) or f"The board answered {page.status}."))
    if not elements:
        raise changed_theme("the topic's posts")
    posts = [_shown(page, element) for element in elements]
    if (posts[0].made or 0) > (posts[-1].made or 0):
        raise Failed(Blocked("theme", "Our account is set to show the most recent posts at the top."))
    return ThreadPage(posts, page.link("a[rel=next]"), page.link("a[rel=prev]"), page.served)


def quoted_source(page: Page) -> tuple[str, int] | None:
    """The text and Unix time of what a form for quoting holds."""
    box = page.html.select_one("textarea#message")
    quoted = _QUOTED.fullmatch(box.get_text().replace("\r\n", "\n").strip()) if box else None
    return (quoted[2].strip("\n"), int(quoted[1])) if quoted else None


def uploads_in(page: Page, post: Tag) -> list[FileLink]:
    return files_in(page, post, "dl.file a, dl.file img, dl.thumbnail a", _DOWNLOAD)


def _shown(page: Page, post: Tag) -> ShownPost:
    body, time = post.select_one(".postbody .content"), post.select_one(".author time[datetime]")
    if body is None or time is None:
        raise changed_theme("a post's text or time")
    try:
        made = datetime.fromisoformat(str(time["datetime"])).timestamp()
    except ValueError:
        raise changed_theme("a post's time") from None
    return ShownPost(
        int(str(post["id"])[1:]),
        member_of(post.select_one(".author a[href*='u=']")),
        bbcode_of(body),
        made,
        is_edited=post.select_one(".postbody .notice") is not None,
        is_held="deleted" in post.get_attribute_list("class") or post.select_one(".post-notice") is not None,
        files=uploads_in(page, post),
    )


class PhpBBThread:
    def __init__(self, login: PhpBBLogin) -> None:
        self._login = login
        self._script = f"{login.browser.root}viewtopic.php"
        self._topic = f"{self._script}?t={login.settings.topic_id}"

    def page_holding(self, post: int | None) -> ThreadPage:
        return self.page_at(f"{self._topic}&p={post}" if post else f"{self._topic}&start={_PAST_THE_END}")

    def page_at(self, url: str) -> ThreadPage:
        page = self._login.open(url if self._login.browser.owns(url) else self._topic)
        topic = re.search(r"[?&]t=(\d+)", page.link("link[rel=canonical]") or "")
        if topic and int(topic[1]) != self._login.settings.topic_id:  # a moderator has moved that post to another
            page = self._login.open(self._topic)
        return thread_page(page)

    def with_source(self, shown: ShownPost) -> Post:
        is_ours = shown.is_by(self._login.us)  # then its source is not worth a request; a locked topic gives none
        quoted = None if is_ours else quoted_source(self._login.open(f"posting.php?mode=quote&p={shown.id}"))
        assert shown.made is not None
        return Post(
            str(shown.id),
            shown.author,
            datetime.fromtimestamp(shown.made, UTC),
            quoted[0] if quoted else shown.text,
            shown.version,
            url=f"{self._script}?p={shown.id}#p{shown.id}",
            is_ours=is_ours,
            may_have_changed=shown.is_edited,
            files=[file for file in shown.files if self._login.browser.owns(file.url)],
        )
