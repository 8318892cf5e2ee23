"""Action points (N1 to N3). They change only here, so the events sum to the balances."""

from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.orders.armies import EVERYONE, active_army
from engine.core.orders.declaring import BEFORE_CLOSING, Order
from engine.node.actions import GiveAp
from engine.node.state import NodePlay


def gain(play: NodePlay, army: str, ap: int, why: str) -> None:
    balance = play.game.ap.setdefault(army, 0)
    cap = play.setup.settings.max_ap  # N29
    _change(play, army, max(-balance, ap if cap is None else min(ap, cap - balance)), why)


def check_affordable(play: NodePlay, cost: int) -> None:
    balance = play.game.ap[play.army.name]
    if cost > balance:
        raise Refusal("N3", "too_dear", cost=cost, balance=balance)


def spend(play: NodePlay, cost: int) -> None:
    check_affordable(play, cost)
    _change(play, play.army.name, -cost, "spent")


def _change(play: NodePlay, army: str, change: int, why: str) -> None:
    if change:
        play.game.ap[army] += change
        play.emit("ap", army=army, change=change, total=play.game.ap[army], why=why)


@Order(
    GiveAp,
    "referee",
    BEFORE_CLOSING,
    usage="give N ap to ARMY, or give N ap to all",
    example="give 10 ap to all",
    help="Gives action points, or takes them with a minus sign.",
)
def give_ap(play: NodePlay, action: GiveAp) -> None:
    armies = play.campaign.active_armies if fold(action.army) in EVERYONE else [active_army(play, action.army)]
    for army in armies:
        gain(play, army.name, action.ap, "gift")
    if not play.entry.events:
        raise Refusal("N2", "no_change")
    for gift in play.entry.events:
        play.tell(play.campaign.armies[gift.facts["army"]].player, "news", events=[gift])
