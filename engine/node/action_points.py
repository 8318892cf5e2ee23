"""Action points (N1 to N3). They change only here, so the events sum to the balances."""

from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find_each, fold
from engine.core.order_book import BEFORE_CLOSING, Order
from engine.core.orders.armies import EVERYONE, active_army
from engine.core.outputs.notices import News
from engine.node.actions import GiveAp
from engine.node.outputs.events import ApCause, ApChanged
from engine.node.outputs.refusals import NoChange, TooDear
from engine.node.state import NodeTransition


def gain(transition: NodeTransition, army: ArmyName, ap: int, why: ApCause) -> None:
    balance = transition.game.ap.setdefault(army, 0)
    cap = transition.setup.settings.max_ap  # N29
    _change(transition, army, max(-balance, ap if cap is None else min(ap, max(cap - balance, 0))), why)


def check_affordable(transition: NodeTransition, cost: int) -> None:
    balance = transition.game.ap[transition.army.name]
    if cost > balance:
        raise Refusal("N3", TooDear(cost=cost, balance=balance))


def spend(transition: NodeTransition, cost: int) -> None:
    check_affordable(transition, cost)
    _change(transition, transition.army.name, -cost, "spent")


def _change(transition: NodeTransition, army: ArmyName, change: int, why: ApCause) -> None:
    if change:
        transition.game.ap[army] += change
        transition.emit(ApChanged(army=army, change=change, total=transition.game.ap[army], why=why))


@Order(
    GiveAp,
    "referee",
    BEFORE_CLOSING,
    title="give",
    usage="give N ap to ARMY[, ARMY…], or give N ap to all",
    example="give 10 ap to all",
    help="Gives action points, or takes them with a minus sign.",
    ending="known name",
    telltale=r"give .*\d ?ap",
)
def give_ap(transition: NodeTransition, action: GiveAp) -> None:
    campaign = transition.campaign
    names = () if fold(action.army) in EVERYONE else find_each(action.army, campaign.armies, "army", "C2")
    armies = [active_army(transition, name) for name in dict.fromkeys(names)] or campaign.active_armies
    for army in armies:
        gain(transition, army.name, action.ap, "gift")
    if not transition.entry.events:
        raise Refusal("N2", NoChange())
    for event in transition.entry.events:
        if gift := event.read(ApChanged):
            transition.notify(transition.campaign.armies[gift.army].player, News(events=[event]))
