"""SMF has 10 MB for all the attachments of a board. So there, only the latest digest keeps its map and its chart."""

import re
from collections.abc import Collection
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from gateway.settings.forums import Forum, Smf
from gateway.storage import forum_posts
from gateway.storage.editions import SENT
from gateway.storage.forum_posts import QueuedPost


def without_pictures(text: str, names: Collection[str]) -> str:
    for name in map(re.escape, names):
        text = re.sub(rf"\[img\]{name}\[/img\]\n*|!\[[^\]\n]*\]\({name}\)\n*", "", text)
    return text


def free_room_of_earlier_digests(connection: Connection, forum: Forum, posted: QueuedPost, now: datetime) -> None:
    """Players' photos stay where they are."""
    if not (isinstance(forum, Smf) and posted.edition):
        return
    for earlier in forum_posts.digests_before(connection, posted):
        photos = {name: kept for name, kept in earlier.part.pictures.items() if kept.startswith(SENT)}
        if earlier.posted_as and photos != earlier.part.pictures:
            text = without_pictures(earlier.part.text, earlier.part.pictures.keys() - photos.keys())
            part = replace(earlier.part, text=text, pictures=photos)
            forum_posts.rewrite(connection, earlier, part)
            forum_posts.add(connection, earlier.queue, replace(part, purpose="edit", replaces=earlier.posted_as), now)
