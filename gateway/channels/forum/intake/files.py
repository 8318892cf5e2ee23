"""The files of a post: fetched at first sight if the post may be for us, and then read as a mail's attachments are."""

import re

from msgspec.structs import replace

from gateway.app import App
from gateway.channels.forum.intake.addressing import is_addressed
from gateway.channels.forum.intake.stored_posts import File, StoredPost
from gateway.channels.forum.protocol import Backend
from gateway.storage import members, people
from parser.mail.model import Attachment, PictureFile
from parser.orders.posts import script_of_post
from parser.pictures.model import Picture, PictureLimits

_PICTURE_NAME = re.compile(r"(?i)\.(?:jpe?g|png|heic|heif|gif|webp|bmp|tiff?|avif)$")
_STRANGERS_BYTES = 2 * 1024 * 1024


def with_files(app: App, backend: Backend, stored: StoredPost) -> StoredPost:
    """Of a stranger's, only the first, which may be their emblem or their army list."""
    if not stored.post.files or not _may_be_for_us(stored):
        return stored
    with app.database.reading() as connection:
        is_member = bool(members.of_person(connection, people.look_up(connection, stored.identity).person.id))
    limits = app.settings.limits
    room, files = limits.mail_bytes if is_member else _STRANGERS_BYTES, []
    for link in stored.post.files[: limits.photos_per_mail + 1 if is_member else 1]:
        files.append(File(link.name, backend.fetch(link, min(room, limits.photo_bytes)) if room else None))
        room -= len(files[-1].content or b"")
    return replace(stored, files=files)


def _may_be_for_us(stored: StoredPost) -> bool:
    text = stored.text()
    return is_addressed(stored, text) or bool(script_of_post(text, None).orders)


def attachments_of(stored: StoredPost) -> list[Attachment]:
    return [Attachment(one.name, one.content) for one in stored.files if one.content and not _is_picture(one)]


def pictures_of(app: App, stored: StoredPost) -> tuple[Picture, ...]:
    files = [one for one in stored.files if _is_picture(one)]
    if not files:
        return ()
    from parser.pictures.reader import read_pictures  # Pillow is loaded only when it is needed

    limits = app.settings.limits
    fetched = [PictureFile(one.name, one.content, "attached") for one in files if one.content]
    read = read_pictures(fetched, PictureLimits(limits.photos_per_mail, limits.photo_bytes, limits.photo_pixels))
    return (*read, *(Picture(one.name, problem="bytes") for one in files if not one.content))


def _is_picture(file: File) -> bool:
    return _PICTURE_NAME.search(file.name) is not None or (file.content or b"").startswith((b"\xff\xd8", b"\x89PNG"))
