"""A post as a page shows it."""

import hashlib
import re
from collections.abc import Sequence

from bs4.element import NavigableString, PageElement, Tag
from msgspec import Struct

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.protocol import FileLink, Member

# The board's own words, some of which change by themselves, such as "Today" and "Viewed 3 times".
_ADDED_CLASSES = {"codeheader", "quoteheader", "inline-attachment", "signature"}
_BBCODE = {"blockquote": "quote", "code": "code", "s": "s", "del": "s", "strike": "s"}
_LITERAL_TAG = re.compile(r"\[(?=/?(?:quote|code|s)\b)", re.IGNORECASE)  # shown as text, so it must not end a quote
_BLOCKS = {"blockquote", "div", "hr", "li", "p", "tr"}


class ShownPost(Struct, frozen=True):
    id: int
    author: Member | None
    text: str  # as `bbcode_of` gives it
    made: float | None = None
    is_edited: bool = False
    is_held: bool = False
    files: Sequence[FileLink] = ()

    @property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]

    def is_by(self, member: Member) -> bool:
        return self.author is not None and self.author.id == member.id

    def has_reference(self, reference: str) -> bool:
        return self.text.split()[-1:] == [reference]


class ThreadPage(Struct, frozen=True):
    posts: Sequence[ShownPost]  # at least one, oldest first
    next: str | None
    previous: str | None
    served: float | None


def member_of(link: Tag | None) -> Member | None:
    found = link and re.search(r"[?;&/]u[=,](\d+)", str(link.get("href")))
    return Member(found[1], link.get_text().strip()) if link and found else None


def files_in(page: Page, post: Tag, selector: str, download: str) -> list[FileLink]:
    """Each upload once, by the first link or image that names it outside a quote.

    `download` must end the address, and gives the file's id. A member can link to any page, our own messages too.
    """
    files: dict[str, FileLink] = {}
    for element in post.select(selector):
        url = re.sub(r"&sid=\w+|PHPSESSID=\w+&", "", page.address(element.get("href") or element.get("src")))
        name = element.get_text().strip() or str((element.img or element).get("alt", ""))
        if (found := re.fullmatch(rf"[^?;]*/{download}", url)) and name and not element.find_parent("blockquote"):
            files.setdefault(found[1], FileLink(name, url))
    return list(files.values())


def bbcode_of(body: Tag) -> str:
    """Enough of the source to tell typed words from quoted or struck ones, for when the board withholds it."""
    pieces: list[str] = []
    waiting: list[PageElement | str] = [body]  # a stack, since a member can nest tags deeper than Python can recurse
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            waiting += reversed(_parts_of(node))
        elif type(node) is NavigableString:
            text = node if node.find_parent("code") else re.sub(r"\s*\n\s*", " ", node)
            pieces.append(_LITERAL_TAG.sub("[\u2060", text))
        elif type(node) is str:
            pieces.append(node)
    lines = "".join(pieces).replace("\xa0", " ").split("\n")
    return "\n".join(line.strip() for line in lines).strip()


def _parts_of(tag: Tag) -> list[PageElement | str]:
    classes = set(tag.get_attribute_list("class"))
    is_code_heading = tag.name == "p" and tag.parent and "codebox" in tag.parent.get_attribute_list("class")
    if tag.name in ("cite", "script", "style") or classes & _ADDED_CLASSES or is_code_heading:
        return []
    if tag.name == "br":
        return ["\n"]
    if tag.name == "img":
        return [str(tag.get("alt", ""))] if classes & {"smiley", "smilies", "emoji"} else []
    name = "s" if "line-through" in str(tag.get("style")) else _BBCODE.get(tag.name)
    parts: list[PageElement | str] = [*tag.children]
    if name:
        parts = [f"[{name}{_cited(tag)}]", *parts, f"[/{name}]"]
    return ["\n", *parts, "\n"] if tag.name in _BLOCKS else parts


def _cited(quote: Tag) -> str:
    link = quote.select_one(":scope > cite > a") if quote.name == "blockquote" else None
    post = re.search(r"(?:msg=?|[?&]p=)(\d+)", str(link.get("href") if link else quote.get("cite", "")))
    return f" post_id={post[1]}" if post else ""
