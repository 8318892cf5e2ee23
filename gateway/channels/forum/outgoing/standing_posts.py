"""One post of ours in each thread that is kept up to date: the map, the standings, open battles and how to join."""

import hashlib
from datetime import timedelta

from msgspec.structs import replace
from sqlalchemy import Connection

from digests.dialects.posts import RenderedPost
from digests.editions.compiler import compile_edition
from digests.editions.documents import army_colours
from digests.illustration import with_sizes
from digests.markup import read_markup
from gateway.app import App
from gateway.channels.forum.outgoing.bundles import new_reference
from gateway.publishing.digests import board_url, picture_cache, sources_of
from gateway.publishing.forum_parts import posts_of
from gateway.publishing.joining import how_to_join
from gateway.settings.forums import Discourse, Forum
from gateway.storage import campaigns, forum_posts, forum_states, rate_limits
from gateway.storage.forum_posts import Part, Queue
from gateway.storage.forum_states import Told

_ROWS_TO_TRY = (500, 40, 20, 10, 5, 2, 0)  # of the standings and the battles, until it fits one post


def refresh_standing_post(app: App, forum: Forum, name: str) -> None:
    """It is drawn with no lock held, and queued only if it would differ."""
    with app.database.writing() as connection:
        row = campaigns.by_slug(connection, forum.campaign)
        told = forum_states.read(connection, forum_states.told_in(forum), Told)
        if row is None or told is None or told.standing_entry == row.entry:
            return
        if forum_posts.is_held_up(connection, Queue(row.id, name)) or not _may_edit(app, connection, forum):
            return
    part = _standing_post(app, forum, row.id)
    content = hashlib.sha256(b"".join([part.text.encode(), *part.files.values()])).hexdigest()
    with app.database.writing() as connection:
        told = forum_states.read(connection, forum_states.told_in(forum), Told) or told
        if content != told.standing_hash:
            forum_posts.add(connection, Queue(row.id, name), part, app.clock())
            rate_limits.use(connection, _edits_of(forum), rate_limits.DAY, app.clock())
        forum_states.write(
            connection, forum_states.told_in(forum), replace(told, standing_entry=row.entry, standing_hash=content)
        )


def _edits_of(forum: Forum) -> str:
    return f"standing post {forum.site} {forum.thread}"


def _may_edit(app: App, connection: Connection, forum: Forum) -> bool:
    """At once on a quiet day, and then at intervals. Discourse allows 30 edits a day."""
    at_once, interval = (12, timedelta(hours=2)) if isinstance(forum, Discourse) else (50, timedelta(minutes=15))
    today = rate_limits.use(connection, _edits_of(forum), rate_limits.DAY, app.clock(), times=0)[0]
    return today < at_once or rate_limits.take(connection, f"{_edits_of(forum)} later", 1, interval, app.clock())


def _standing_post(app: App, forum: Forum, id: int) -> Part:
    with app.database.reading() as connection:
        row, campaign = campaigns.load(connection, id)
        edition = compile_edition(sources_of(app, connection, row, campaign), app.wording, campaign.clock)
    map_name = f"{row.slug}-map.png"
    files = {map_name: picture_cache(app, edition.theme).png(edition.scene)} if edition.scene else {}
    facts = edition.context | {
        "map": map_name if files else None,
        "how_to_join": how_to_join(app, campaign, in_thread=forum.orders),
        "board_url": board_url(app),
        "takes_orders": forum.orders,
        "our_name": forum.login or app.settings.name,
    }
    posts: list[RenderedPost] = []
    for rows in _ROWS_TO_TRY:
        document = read_markup(app.wording.render("forum/standing.html", facts | {"rows": rows}))
        posts = posts_of(with_sizes(replace(document, colours=army_colours(campaign)), files), forum, app.settings)
        if len(posts) == 1:
            break
    return Part(
        new_reference(), row.name, posts[0].text, {}, {name: files[name] for name in posts[0].pictures}, "standing"
    )
