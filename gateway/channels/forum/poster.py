"""Working through the forum outbox: honouring a forum's pace, and never posting twice."""

import logging
from datetime import timedelta

from gateway.app import App
from gateway.channels.forum.outcomes import Failure, Outcome, Posted, Refused, TryLater, Unknown
from gateway.orders.alerts import alert
from gateway.orders.transaction import GameTransaction, game_transaction
from gateway.settings.model import Discord, Discourse, Forum
from gateway.storage import forum_posts, members
from gateway.storage.forum_posts import Waiting
from gateway.storage.leases import back_off

log = logging.getLogger(__name__)

_FIRST_WAIT = timedelta(seconds=15)
_LONGEST_WAIT = timedelta(hours=1)
_PATIENCE = timedelta(days=6)  # by then the next digest is nearly due


def post_next(app: App) -> bool:
    """Try one post. False if none is due."""
    with app.database.reading() as connection:
        if not (app.settings.forums and forum_posts.has_ready(connection, app.clock())):
            return False
    from gateway.publishing.forum_parts import forums_of

    with app.database.writing() as connection:
        post = forum_posts.lease(connection, app.clock())
    if post is None:
        return False
    forum = forums_of(app.settings, post.slug).get(post.forum)
    outcome = _attempt(app, forum, post) if forum else Refused("That forum is no longer in fieldpost.toml.")
    with game_transaction(app) as transaction:
        if isinstance(outcome, Posted):
            forum_posts.mark_posted(transaction.connection, post, outcome.id)
        else:
            log.warning("Digest %d of %s was not posted: %s", post.edition, post.slug, outcome.why)
            _after_failure(transaction, post, outcome, is_discord=post.forum.startswith(Discord.__name__))
    return True


def _attempt(app: App, forum: Forum, post: Waiting) -> Outcome:
    from gateway.channels.forum.backends.discord import post_to_discord  # httpx is only for homes with a forum
    from gateway.channels.forum.backends.discourse import post_to_discourse
    from gateway.storage import editions

    part = post.part
    with app.database.reading() as connection:
        pictures = editions.pictures_named(connection, part.pictures)
        new_topic = forum_posts.first_posted_as(connection, post)
    if isinstance(forum, Discourse):
        return post_to_discourse(
            forum.url,
            forum.api_key,
            forum.username,
            topic_id=forum.topic_id or (int(new_topic) if new_topic and new_topic.isdecimal() else None),
            category=forum.category,
            title=part.title,
            external_id=part.external_id,
            text=part.text,
            pictures=pictures,
            maybe_sent=post.maybe_sent,
        )
    assert isinstance(forum, Discord) and forum.webhook_url
    if post.maybe_sent:
        return Unknown("Fieldpost was stopped while it posted to Discord.")
    return post_to_discord(forum.webhook_url, part.text, pictures)


def _after_failure(transaction: GameTransaction, post: Waiting, failure: Failure, *, is_discord: bool) -> None:
    is_unknown = isinstance(failure, Unknown)
    cannot_be_checked = is_unknown and is_discord
    if cannot_be_checked or isinstance(failure, Refused) or transaction.now - post.created > _PATIENCE:
        forum_posts.give_up(transaction.connection, post, failure.why, with_later_parts=not cannot_be_checked)
        referees = members.with_role(transaction.connection, post.campaign, "referee")
        facts = {"forum": post.forum, "slug": post.slug, "edition": post.edition, "why": failure.why}
        kind = "maybe_posted" if cannot_be_checked else "not_posted"
        alert(transaction, referees, kind, format="discord" if is_discord else "markdown", **facts)
        return
    wait = back_off(post.attempts, _FIRST_WAIT, _LONGEST_WAIT)
    if isinstance(failure, TryLater) and failure.seconds is not None:
        wait = timedelta(seconds=max(failure.seconds, 1))
    forum_posts.try_again(
        transaction.connection, post, transaction.now + wait, failure.why, post.maybe_sent or is_unknown
    )
