"""What follows when a post could not be made: when it is tried again, and who is told (C59)."""

from datetime import timedelta

from gateway.channels.forum.accounts import Account
from gateway.channels.forum.alerts import advice_on, label_of, obstacle_of, tell_referees
from gateway.channels.forum.outcomes import Blocked, Failure, Refused, TryLater, Unknown, Unreachable
from gateway.channels.forum.outgoing.by_mail import send_by_mail
from gateway.channels.forum.outgoing.documents import document_of
from gateway.identity import Identity
from gateway.orders.alerts import alert
from gateway.orders.transaction import GameTransaction
from gateway.settings.forums import Discord, Forum
from gateway.storage import campaigns, forum_members, forum_messages, forum_posts, members, people
from gateway.storage.forum_messages import EVERYONE, Content
from gateway.storage.forum_posts import QueuedPost
from gateway.storage.leases import back_off

_FIRST_WAIT = timedelta(seconds=15)
_LONGEST_WAIT = timedelta(hours=1)
_PATIENCE = timedelta(days=6)  # by then the next digest is nearly due
_OF_PRIVATE_MESSAGES = ("message_captcha", "no_messages", "full_inbox")


def after_failure(
    transaction: GameTransaction, account: Account, post: QueuedPost, failure: Failure, may_be_there: bool
) -> bool:
    """True if the fault is this post's or this member's alone."""
    forum = account.entry_for(post)
    assert forum is not None
    is_webhook = isinstance(forum, Discord) and bool(forum.webhook_url)
    is_blocked = isinstance(failure, Blocked)
    has_waited_enough = transaction.now - post.created > _PATIENCE and not (forum.orders and is_blocked)
    is_lasting = is_blocked or has_waited_enough or isinstance(failure, Refused | Unreachable)
    if post.queue.recipient and is_lasting and send_by_mail(transaction, post.queue, label_of(forum)):
        if is_blocked:
            _tell(transaction, account.with_orders, post, failure)
    elif is_webhook and isinstance(failure, Unknown):  # it cannot be asked, and must not post twice
        give_up(transaction, post, failure.why, forum.format, is_unsure=True)
    elif isinstance(failure, Refused) or (is_webhook and is_blocked) or has_waited_enough:
        give_up(transaction, post, failure.why, forum.format)
    else:
        _try_again(transaction, post, failure, may_be_there)
        _tell(transaction, account.with_orders if post.queue.recipient else [forum], post, failure)
    return isinstance(failure, Refused | Unreachable)


def _try_again(transaction: GameTransaction, post: QueuedPost, failure: Failure, may_be_there: bool) -> None:
    wait = back_off(post.attempts, _FIRST_WAIT, _LONGEST_WAIT)
    if isinstance(failure, TryLater) and failure.seconds is not None:
        wait = timedelta(seconds=max(failure.seconds, 1))
    obstacle = "held" if post.obstacle == "held" else obstacle_of(failure)
    maybe_sent = may_be_there or isinstance(failure, Unknown) or obstacle == "held"
    due = transaction.now + wait
    forum_posts.try_again(transaction.connection, post, due, failure.why, maybe_sent=maybe_sent, obstacle=obstacle)


def _tell(transaction: GameTransaction, forums: list[Forum], post: QueuedPost, failure: Failure) -> None:
    """If private messages fail, the thread is told too, since the referee may be waiting for one."""
    connection, obstacle, facts = transaction.connection, obstacle_of(failure), {"why": failure.why}
    if isinstance(failure, Unreachable):
        forum_messages.mark_unreachable(connection, post.part.external_id)
        member = Identity(post.queue.forum, post.queue.recipient)
        facts["member"] = forum_members.name_of(connection, member) or str(member)
        own = _threads_of(transaction, member, forums)
        if tell_referees(transaction, own, "member_unreachable", "", str(member), **facts):
            _note_in_thread(transaction, own[0], "member_unreachable", facts)
    elif obstacle:
        is_news = tell_referees(
            transaction, forums, "forum_blocked", obstacle, **facts, is_private=bool(post.queue.recipient)
        )
        if is_news and obstacle in _OF_PRIVATE_MESSAGES:
            for forum in forums:
                _note_in_thread(
                    transaction, forum, "no_messages", {"advice": advice_on(transaction.app, forum, obstacle)}
                )


def _threads_of(transaction: GameTransaction, member: Identity, forums: list[Forum]) -> list[Forum]:
    """Those of the member's own campaigns, if they are in any."""
    connection = transaction.connection
    ids = {one.campaign for one in members.of_person(connection, people.look_up(connection, member).person.id)}
    own = [forum for forum in forums if (row := campaigns.by_slug(connection, forum.campaign)) and row.id in ids]
    return own or forums


def _note_in_thread(transaction: GameTransaction, forum: Forum, phrase: str, facts: dict[str, str]) -> None:
    app = transaction.app
    content = Content(document=document_of(app, app.wording.phrase("forum/phrases", phrase, facts)))
    forum_messages.add(
        transaction.connection, Identity(forum.channel, EVERYONE), forum.thread, content, transaction.now
    )


def tell_of_missing_pictures(transaction: GameTransaction, forum: Forum, failure: Failure) -> None:
    tell_referees(transaction, [forum], "no_pictures", "no_attachments", why=failure.why)


def give_up(transaction: GameTransaction, post: QueuedPost, why: str, format: str, *, is_unsure: bool = False) -> None:
    """It stays in the host's queue, from which it can be tried again."""
    connection, queue = transaction.connection, post.queue
    forum_posts.give_up(connection, post, why, with_later_parts=not is_unsure)
    forum_messages.mark_unreachable(connection, post.part.external_id)
    referees = members.with_role(connection, queue.campaign, "referee") if queue.campaign else []
    if post.edition:
        facts = {"forum": queue.forum, "slug": post.slug, "edition": post.edition, "why": why, "format": format}
        alert(transaction, referees, "maybe_posted" if is_unsure else "not_posted", **facts)
    elif post.part.purpose == "answers":
        alert(transaction, referees, "answer_not_posted", forum=queue.forum, id=post.id, why=why)
