"""Documents as the posts that a campaign's forums are to get."""

from collections import Counter

from digests.dialects.posts import RenderedPost, render_uploads
from digests.document import Document
from digests.editions.issue import Issue
from gateway.settings.forums import Forum
from gateway.settings.model import Settings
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


def post_limits(settings: Settings) -> dict[str, int]:
    return {str(format): limit for format, limit in settings.post_limits.items()}


def posts_of(document: Document, forum: Forum, settings: Settings) -> list[RenderedPost]:
    return render_uploads(document, forum.format, post_limits(settings).get(forum.format))


def parts_of(issue: Issue, forum: Forum, settings: Settings) -> list[Part]:
    edition, title = issue.edition, f"{issue.document.title}: {issue.headline}"[:_LONGEST_TITLE]
    return [
        Part(
            external_id=f"fp-{edition.secret_hash[:10]}-{edition.number}-{number}",
            title=title if number == 1 else f"{title} ({number})",
            text=post.text,
            pictures={name: issue.pictures[name] for name in post.pictures if name in issue.pictures},
        )
        for number, post in enumerate(posts_of(issue.document, forum, settings), 1)
    ]
