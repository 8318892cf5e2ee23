"""Telling referees what stands in our way on a forum, and what to ask of its administrator."""

from collections.abc import Iterable

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.forum.outcomes import Blocked, Failure
from gateway.orders.alerts import alert
from gateway.orders.transaction import GameTransaction
from gateway.settings.forums import Discord, Forum
from gateway.storage import campaigns, members, rate_limits


def label_of(forum: Forum) -> str:
    return "Discord" if isinstance(forum, Discord) else forum.site


def obstacle_of(failure: Failure) -> str:
    return failure.obstacle if isinstance(failure, Blocked) else ""


def advice_on(app: App, forum: Forum, obstacle: str) -> str:
    facts = {"kind": forum.kind, "channel": forum.channel, "account": forum.login or "the bot"}
    return app.wording.phrase("forum/obstacles", obstacle, facts) if obstacle else ""


def tell_referees(
    transaction: GameTransaction,
    forums: list[Forum],
    kind: str,
    obstacle: str = "",
    topic: str = "",
    /,
    **facts: object,
) -> bool:
    """Those of these entries' campaigns, once a day for each kind of trouble. False if it is too soon."""
    forum = forums[0]
    name = f"alert {kind} {forum.site} {[one.thread for one in forums]} {obstacle} {topic}"
    if not rate_limits.take(transaction.connection, name, 1, rate_limits.DAY, transaction.now):
        return False
    advice = advice_on(transaction.app, forum, obstacle)
    alert(transaction, _referees_of(transaction, forums), kind, forum=label_of(forum), advice=advice, **facts)
    return True


def _referees_of(transaction: GameTransaction, forums: Iterable[Forum]) -> list[PersonId]:
    connection = transaction.connection
    rows = (campaigns.by_slug(connection, forum.campaign) for forum in forums)
    return list(dict.fromkeys(one for row in rows if row for one in members.with_role(connection, row.id, "referee")))
