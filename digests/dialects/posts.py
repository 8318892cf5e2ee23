"""A document as one post, or as several numbered ones that each stand alone."""

from functools import partial

from msgspec import Struct

from digests.dialects.bbcode import MyBB, PhpBB, Smf, XenForo
from digests.dialects.dialect import Dialect, attached_in
from digests.dialects.markdown import Discord, Markdown
from digests.dialects.splitting import longest, share_out
from digests.dialects.text import MailText, Text
from digests.document import Block, Document

DIALECTS: dict[str, Dialect] = {
    "smf": Smf(),
    "phpbb": PhpBB(),
    "mybb": MyBB(),
    "xenforo": XenForo(),
    "markdown": Markdown(),
    "discord": Discord(),
    "text": Text(),
}
SMALLEST_LIMIT = 200
_WIDEST_NUMBER = " (9999/9999)"
_ROOM_FOR_A_TAG = 100  # that a back end adds for a post's reference, and for each upload's own tag or address


class RenderedPost(Struct, frozen=True):
    text: str
    pictures: list[str]  # the names of the files that go with it, from the top


def render_posts(document: Document, format: str, limit: int | None = None) -> list[str]:
    """For a person to paste. `limit` replaces the engine's usual one. Markup counts towards it."""
    return [post.text for post in _posts(type(DIALECTS[format])(document.colours), document, limit)]


def render_uploads(
    document: Document, format: str, limit: int | None = None, most_pictures: int | None = None
) -> list[RenderedPost]:
    """For a back end to send. A picture that has no address stands as an image whose address is its file's name."""
    dialect = type(DIALECTS[format])(document.colours, uploads=True)
    dialect.most_attachments = most_pictures or dialect.most_attachments
    return _posts(dialect, document, limit)


def file_names(stem: str, format: str, posts: int) -> list[str]:
    """Names that sort in the posts' order."""
    numbers = [f"-{number:0{len(str(posts))}}" for number in range(1, posts + 1)] if posts > 1 else [""]
    return [f"{stem}-{format}{number}{DIALECTS[format].suffix}" for number in numbers]


def render_mail_text(document: Document) -> str:
    """Without the title, which is the mail's subject."""
    return _post(MailText(), "", document.blocks)


def _posts(dialect: Dialect, document: Document, given_limit: int | None) -> list[RenderedPost]:
    limit = dialect.post_limit if given_limit is None else given_limit
    if limit is not None and limit < SMALLEST_LIMIT:
        raise ValueError(f"A post limit of {limit} leaves no room for text. Use {SMALLEST_LIMIT} or more.")

    def fits(title: str, blocks: list[Block]) -> bool:
        assert limit is not None
        added = min(_ROOM_FOR_A_TAG * (1 + len(attached_in(blocks))), limit // 4) if dialect.uploads else 0
        return dialect.has_room_for_pictures(blocks) and dialect.length(_post(dialect, title, blocks)) + added <= limit

    def rendered(title: str, blocks: list[Block]) -> RenderedPost:
        return RenderedPost(_post(dialect, title, blocks), [image.name for image in attached_in(blocks)])

    title = dialect.escape(document.title)
    if limit is None or fits(title, document.blocks):
        return [rendered(title, document.blocks)]
    title = _short_title(dialect, document.title, limit // 4)
    shares = share_out(document.blocks, partial(fits, title + _WIDEST_NUMBER))
    shares = [blocks for blocks in shares if dialect.render(blocks) or attached_in(blocks)]
    if len(shares) <= 1:
        return [rendered(title, shares[0] if shares else [])]
    # "(2/3)" is markup on no engine, so it needs no escaping.
    return [rendered(f"{title} ({n}/{len(shares)})".lstrip(), blocks) for n, blocks in enumerate(shares, 1)]


def _short_title(dialect: Dialect, title: str, room: int) -> str:
    end = longest(len(title), lambda end: dialect.length(dialect.escape(title[:end])) <= room)
    return dialect.escape(title[:end]) + ("…" if end < len(title) else "")


def _post(dialect: Dialect, title: str, blocks: list[Block]) -> str:
    parts = [dialect.title.format(title) if title else "", *dialect.render(blocks)]
    return "\n\n".join(filter(None, parts))
