"""Working through the forum outbox: honouring a forum's pace, and never posting twice."""

import logging
from datetime import timedelta

from gateway.app import App
from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Outcome, Posted, Refused, TryLater, Unknown
from gateway.channels.forum.protocol import Draft
from gateway.orders.alerts import alert
from gateway.orders.transaction import GameTransaction, game_transaction
from gateway.settings.model import Discord, Forum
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
    from gateway.channels.forum.backends.discord import DiscordWebhook  # httpx is only for homes with a forum
    from gateway.storage import editions

    part = post.part
    with app.database.reading() as connection:
        pictures = editions.pictures_named(connection, part.pictures)
        draft = Draft(part.external_id, part.title, part.text, pictures, forum_posts.first_posted_as(connection, post))
    writer = DiscordWebhook(forum) if isinstance(forum, Discord) and forum.webhook_url else open_backend(forum, {})
    try:
        return Posted((post.maybe_sent and writer.find(draft.reference)) or writer.post(draft))
    except Failed as failure:
        if isinstance(failure.outcome, Blocked):
            return Posted("") if failure.outcome.obstacle == "held" else Refused(failure.outcome.why)
        return failure.outcome
    finally:
        writer.close()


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
