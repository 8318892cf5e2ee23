"""A forum that lives in memory, and the page that shows its thread."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from gateway.app import App
from gateway.channels.forum.outcomes import Blocked
from gateway.channels.forum.protocol import Draft, FileLink, Member, Place, Post, Reading


@dataclass
class Writing:
    author: Member
    made: datetime
    text: str  # in Markdown
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    recipient: Member | None = None  # of a private message


class DemoForum:
    """A back end, as `gateway/channels/forum/protocol.py` has it. Nothing here ever fails."""

    us = Member("1", "Fieldpost")

    def __init__(self, app: App) -> None:
        self._app = app
        self.session: dict[str, Any] = {}
        self.writings: list[Writing] = []

    def write(self, author: Member, text: str, recipient: Member | None = None) -> None:
        self.writings.append(Writing(author, self._app.clock(), text, recipient=recipient))

    def end_of_thread(self) -> Place:
        return {"next": len(self.writings)}

    end_of_inbox = end_of_thread

    def read_thread(self, place: Place, known: Mapping[str, str]) -> Reading:
        return self._read(place, None)

    def read_inbox(self, place: Place, known: Mapping[str, str], members: Collection[str]) -> Reading:
        return self._read(place, self.us)

    def _read(self, place: Place, recipient: Member | None) -> Reading:
        posts = [
            Post(
                str(id), one.author, one.made, one.text, "1", is_private=bool(recipient), is_ours=one.author == self.us
            )
            for id, one in enumerate(self.writings)
            if id >= place["next"] and one.recipient == recipient
        ]
        return Reading(posts, self.end_of_thread())

    def post(self, draft: Draft) -> str:
        return self.send_privately(None, draft)

    def send_privately(self, recipient: Member | None, draft: Draft) -> str:
        self.writings.append(Writing(self.us, self._app.clock(), draft.text, draft.pictures, recipient))
        return str(len(self.writings) - 1)

    def edit(self, id: str, draft: Draft) -> bool:
        self.writings[int(id)].text, self.writings[int(id)].pictures = draft.text, draft.pictures
        return True

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        return None

    def fetch(self, file: FileLink, most_bytes: int) -> bytes | None:
        return None

    def check(self) -> list[Blocked]:
        return []

    def clear_inbox(self, stored: Sequence[Post]) -> None: ...

    def close(self) -> None: ...

    def write_page(self, path: Path, title: str) -> None:
        """The thread, with its pictures beside it."""
        markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
        thread = [one for one in self.writings if one.recipient is None]
        for name, content in (picture for one in thread for picture in one.pictures.items()):
            path.with_name(name).write_bytes(content)
        posts = [{"author": one.author.name, "made": one.made, "html": markdown.render(one.text)} for one in thread]
        page = self._app.wording.render("forum/demo_thread.html", {"title": title, "posts": posts})
        path.write_text(page, encoding="utf-8")
