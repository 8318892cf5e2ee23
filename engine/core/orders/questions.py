"""Orders that ask about the campaign and change nothing."""

from engine.core.actions import Rules, Standings, Status
from engine.core.life.todo import waiting_for
from engine.core.orders.declaring import ALWAYS, Order
from engine.core.orders.dispatch import objection
from engine.core.orders.sealed import sealed_by
from engine.core.play import AnyPlay
from engine.core.scoring.standings import standings, team_scores


@Order(
    Status,
    "reader",
    ALWAYS,
    usage="status",
    example="status",
    help="Where you stand, what is due and when, and which orders you can give now.",
    question=True,
)
def status(play: AnyPlay, _: Status) -> None:
    army = play.acting_for
    table = standings(play.rules, play.campaign)
    play.confide(
        "status",
        table=table,
        standing=next((line for line in table if army and line.army == army.name), None),
        sealed=sealed_by(play.campaign, army.name) if army else [],
        waiting=waiting_for(play, play.actor.person) if play.is_referee else None,
        possible=[order for order in play.rules.orders if _is_worth_offering(play, order)],
        **(play.rules.situation(play, army) if army else {}),
    )


def _is_worth_offering(play: AnyPlay, order: Order) -> bool:
    if order.role == "anyone" or objection(play, order):
        return False
    if not order.needs_a_battle:
        return True
    if play.is_referee and order.role != "player":
        return bool(play.campaign.battles)
    return bool(play.campaign.battles_of(play.army.name))


@Order(Standings, "reader", ALWAYS, usage="standings", example="standings", help="The table.", question=True)
def show_standings(play: AnyPlay, _: Standings) -> None:
    table = standings(play.rules, play.campaign)
    play.confide("standings", table=table, teams=team_scores(table))


@Order(Rules, "reader", ALWAYS, usage="rules", example="rules", help="This campaign's own rules.", question=True)
def show_rules(play: AnyPlay, _: Rules) -> None:
    play.confide("rules")


ORDERS = (status, show_standings, show_rules)
