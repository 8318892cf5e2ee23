"""Orders that ask about the campaign and change nothing."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.core.actions import Rules, Standings, Status
from engine.core.facts import Reply
from engine.core.lifecycle.todo import waiting_for
from engine.core.order_book import ALWAYS, Order
from engine.core.orders.offering import Options
from engine.core.orders.overview import Overview, overview
from engine.core.orders.sealed import sealed_by
from engine.core.scoring.standings import Standing, standings, team_scores
from engine.core.state import Sealed
from engine.core.transition import AnyTransition

# These replies hold scores and orders, which `outputs` lies below.


class StatusReply(Reply, frozen=True, tag="status"):
    table: list[Standing]
    standing: Standing | None
    sealed: list[Sealed]
    waiting: Mapping[str, object] | None  # for a referee
    overview: Overview | None  # likewise
    possible: list[Order]
    details: Mapping[str, object]


class StandingsReply(Reply, frozen=True, tag="standings"):
    table: list[Standing]
    teams: Mapping[str, int]


class RulesReply(Reply, frozen=True, tag="rules"): ...


@Order(
    Status,
    "reader",
    ALWAYS,
    title="status",
    usage="status",
    example="status",
    help="Where you stand, what is due and when, and which orders you can give now.",
    question=True,
    privacy="private",
)
def status(transition: AnyTransition, _: Status) -> None:
    army = transition.acting_for
    table = standings(transition.rules, transition.campaign)
    transition.reply(
        StatusReply(
            table=table,
            standing=next((line for line in table if army and line.army == army.name), None),
            sealed=sealed_by(transition.campaign, army.name) if army else [],
            waiting=waiting_for(transition, transition.actor.person) if transition.is_referee else None,
            overview=overview(transition) if transition.is_referee else None,
            possible=_possible(transition),
            details=transition.rules.situation(transition, army) if army else {},
        ),
    )


def _possible(transition: AnyTransition) -> list[Order]:
    campaign = replace(transition.campaign, last_entry=transition.entry.number - 1)  # a question takes no entry
    options = Options(transition.rules, campaign, transition.actor, transition.now)
    return [order for order in options.orders if order.role != "anyone" or (order.run and order.question)]


@Order(
    Standings,
    "reader",
    ALWAYS,
    title="standings",
    usage="standings",
    example="standings",
    help="The table.",
    question=True,
)
def show_standings(transition: AnyTransition, _: Standings) -> None:
    table = standings(transition.rules, transition.campaign)
    transition.reply(StandingsReply(table=table, teams=team_scores(table)))


@Order(
    Rules,
    "reader",
    ALWAYS,
    title="rules",
    usage="rules",
    example="rules",
    help="This campaign's own rules.",
    question=True,
)
def show_rules(transition: AnyTransition, _: Rules) -> None:
    transition.reply(RulesReply())


ORDERS = (status, show_standings, show_rules)
