"""A document as one post, or as several numbered ones that each stand alone."""

from digests.dialects.bbcode import MyBB, PhpBB, Smf, XenForo
from digests.dialects.dialect import Dialect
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


def render_posts(document: Document, format: str, limit: int | None = None) -> list[str]:
    """`limit` replaces the engine's usual one. Markup counts towards it."""
    dialect = DIALECTS[format]
    limit = dialect.post_limit if limit is None else limit
    if limit is not None and limit < SMALLEST_LIMIT:
        raise ValueError(f"A post limit of {limit} leaves no room for text. Use {SMALLEST_LIMIT} or more.")
    whole = _post(dialect, dialect.escape(document.title), document.blocks)
    if limit is None or (dialect.length(whole) <= limit and dialect.has_room_for_pictures(document.blocks)):
        return [whole]
    return _numbered_posts(dialect, document, limit)


def file_names(stem: str, format: str, posts: int) -> list[str]:
    """Names that sort in the posts' order."""
    numbers = [f"-{number:0{len(str(posts))}}" for number in range(1, posts + 1)] if posts > 1 else [""]
    return [f"{stem}-{format}{number}{DIALECTS[format].suffix}" for number in numbers]


def render_mail_text(document: Document) -> str:
    """Without the title, which is the mail's subject."""
    return _post(MailText(), "", document.blocks)


def _numbered_posts(dialect: Dialect, document: Document, limit: int) -> list[str]:
    title = _short_title(dialect, document.title, limit // 4)

    def fits(blocks: list[Block]) -> bool:
        return (
            dialect.has_room_for_pictures(blocks)
            and dialect.length(_post(dialect, title + _WIDEST_NUMBER, blocks)) <= limit
        )

    shares = share_out(document.blocks, fits)
    shares = [blocks for blocks in shares if any(map(dialect.render, blocks))]
    if len(shares) <= 1:
        return [_post(dialect, title, shares[0] if shares else [])]
    # "(2/3)" is markup on no engine, so it needs no escaping.
    return [_post(dialect, f"{title} ({n}/{len(shares)})".lstrip(), blocks) for n, blocks in enumerate(shares, 1)]


def _short_title(dialect: Dialect, title: str, room: int) -> str:
    end = longest(len(title), lambda end: dialect.length(dialect.escape(title[:end])) <= room)
    return dialect.escape(title[:end]) + ("…" if end < len(title) else "")


def _post(dialect: Dialect, title: str, blocks: list[Block]) -> str:
    parts = [dialect.title.format(title) if title else "", *map(dialect.render, blocks)]
    return "\n\n".join(filter(None, parts))
