"""Telling referees of trouble that is the gateway's, not the game's."""

from collections.abc import Iterable
from datetime import timedelta

from gateway.desk.sitting import Sitting
from gateway.post.letters import Letter
from gateway.storage import allowances, people

_MOST_ALERTS_AN_HOUR = 20


def alert(sitting: Sitting, referees: Iterable[str], kind: str, /, **facts: object) -> None:
    for referee in referees:
        if allowances.take(sitting.connection, f"alerts {referee}", _MOST_ALERTS_AN_HOUR, allowances.HOUR, sitting.now):
            sitting.send(Letter(to=referee, kind="alert", facts={"alert": kind, **facts}))


def alert_everyone(
    sitting: Sitting, kind: str, topic: str = "", every: timedelta = allowances.DAY, /, **facts: object
) -> None:
    """For trouble that lasts: every referee is told, and not again for a while."""
    if allowances.take(sitting.connection, f"alert {kind} {topic}", 1, every, sitting.now):
        alert(sitting, people.referees_of_live_campaigns(sitting.connection), kind, **facts)


def referees_for(sitting: Sitting, address: str) -> list[str]:
    """The referees of the campaigns that a person is in."""
    connection = sitting.connection
    person = people.look_up(connection, address).person.address
    ids = dict.fromkeys(
        member.campaign for member in people.memberships(connection, person) if member.status != "ended"
    )
    return list(dict.fromkeys(referee for id in ids for referee in people.with_role(connection, id, "referee")))


def count_bounce(sitting: Sitting, address: str) -> None:
    most = sitting.office.settings.limits.bounces_to_suspend
    bounces = people.look_up(sitting.connection, address).bounces + 1
    people.set_bounces(sitting.connection, address, bounces)
    if bounces in (1, most):
        referees = [referee for referee in referees_for(sitting, address) if referee != address]
        alert(sitting, referees, "suspended" if bounces == most else "bounced", address=address, most=most)
