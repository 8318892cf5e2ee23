"""A digest as the posts that a campaign's forums are to get."""

from collections import Counter

from digests.dialects.markdown import Markdown
from digests.dialects.posts import render_posts
from digests.document import Document, Image
from digests.editions.issue import Issue
from gateway.settings.model import Discord, Forum, Settings
from gateway.storage.editions import SENT
from gateway.storage.forum_posts import Part

_LONGEST_TITLE = 240  # Discourse takes 255


def forums_of(settings: Settings, slug: str) -> dict[str, Forum]:
    """By a name such as "Discord 2", which holds no secret, and stays the same when a wrong address is mended."""
    seen: Counter[str] = Counter()
    named = {}
    for forum in settings.forums:
        if forum.campaign.lower() == slug:
            kind = type(forum).__name__
            seen[kind] += 1
            named[kind if seen[kind] == 1 else f"{kind} {seen[kind]}"] = forum
    return named


def parts_of(issue: Issue, forum: Forum, settings: Settings) -> list[Part]:
    if isinstance(forum, Discord):
        # Discord shows a message's files below its text. Only a photo need be named there, to go with its own words.
        photos = [name for name in issue.attachments if issue.pictures[name].startswith(SENT)]
        blocks = [block for block in issue.document.blocks if not isinstance(block, Image) or block.name in photos]
        texts = render_posts(Document(issue.document.title, blocks), "discord", settings.post_limits.get("discord"))
        uploads = [[name for name in photos if name in text] for text in texts]
        uploads[0][:0] = [name for name in issue.attachments if name not in photos]
    else:
        texts = render_posts(issue.addressed(str), "markdown", _room_for_uploads(settings))
        uploads = [[name for name in issue.pictures if f"({name})" in text] for text in texts]
    edition, title = issue.edition, f"{issue.document.title}: {issue.headline}"[:_LONGEST_TITLE]
    return [
        Part(
            external_id=f"fieldpost-{edition.secret_hash[:16]}-{edition.number}-{number}",
            title=title if number == 1 else f"{title} ({number})",
            text=text,
            pictures={name: issue.pictures[name] for name in names},
        )
        for number, (text, names) in enumerate(zip(texts, uploads, strict=True), 1)
    ]


def _room_for_uploads(settings: Settings) -> int:
    """An upload's address is longer than its file's name, and a reply ends in a marker."""
    return settings.post_limits.get("markdown", Markdown.post_limit) - 300
