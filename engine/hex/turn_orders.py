"""Filing a turn's sealed orders (H6). Each is rehearsed on the public board with the army's own earlier ones."""

import re

from engine.core.actions import Action, Move
from engine.core.events import Refusal
from engine.core.names import find, read_pair
from engine.core.order_book import RUNNING, Order
from engine.core.orders.sealed import seal, sealed_by, unseal
from engine.hex.actions import Attack, ElseAttack, Embark, Land, Reinforce, Split
from engine.hex.board import read_hex
from engine.hex.outputs.refusals import SpoilsEarlier
from engine.hex.outputs.replies import Filed, FiledByProxy
from engine.hex.plan import known_plan, rehearse, slots_of
from engine.hex.readiness import check_step
from engine.hex.resolution import FLEET_ORDERS
from engine.hex.state import HexTransition


def _file(transition: HexTransition, order: Action, *, is_part: bool = False) -> None:
    failing_already = rehearse(transition, known_plan(transition))
    slots = slots_of(transition, order)
    own = sealed_by(transition.campaign, transition.army.name)
    replaced = [one for one in own if slots & slots_of(transition, unseal(transition.rules, one))]
    transition.campaign.sealed = [one for one in transition.campaign.sealed if one not in replaced]
    new = seal(transition, order, transition.typed)
    failing = rehearse(transition, known_plan(transition))
    if new.number in failing:
        raise failing[new.number]
    spoilt = [one for one in known_plan(transition) if one.number in failing and one.number not in failing_already]
    if clash := next((one for one in spoilt if isinstance(unseal(transition.rules, one), FLEET_ORDERS)), None):
        raise Refusal(failing[clash.number].rule, SpoilsEarlier(sealed=clash, refusal=failing[clash.number]))
    if transition.by_proxy:
        transition.reply(FiledByProxy())
    else:
        transition.reply(Filed(sealed=new, replaced=replaced, spoilt=spoilt, is_part=is_part))


def _fleet(transition: HexTransition, typed: str) -> str:
    """One of the army's fleets, or a part that it has ordered split off."""
    orders = (unseal(transition.rules, one) for one in known_plan(transition))
    parts = [order.name for order in orders if isinstance(order, Split)]
    return find(
        typed, [*(fleet.name for fleet in transition.game.fleets_of(transition.army.name)), *parts], "fleet", "H7"
    )


@Order(
    Move,
    "player",
    RUNNING,
    title="move",
    usage="move FLEET to HEX",
    example="move Rust Host Fleet to C4",
    help="Flies a fleet through space.",
    everyday=False,
    ending="known name",
    privacy="sealed",
)
def move(transition: HexTransition, action: Move) -> None:
    check_step(transition, "orders")
    *fleet, target = re.split(r"(?i) to ", f"{action.mover} to {action.destination}")  # a name may hold a "to"
    _file(transition, Move(_fleet(transition, " to ".join(fleet)), read_hex(target)))


@Order(
    Split,
    "player",
    RUNNING,
    title="split",
    usage="split POINTS from FLEET as NAME [to HEX]",
    example="split 2000 from Rust Host Fleet as Outriders to B3",
    help="Makes a new fleet of part of one. Neither may land this turn, and each has a shorter move.",
    everyday=False,
    ending="new name",
    privacy="sealed",
)
def split(transition: HexTransition, action: Split) -> None:
    check_step(transition, "orders")
    fleet, typed = read_pair(action.fleet, "as", action.name, lambda fleet, name: (_fleet(transition, fleet), name))
    name = transition.validate_new_name(typed, (fleet.name for fleet in transition.game.fleets), "fleet")
    if action.hex is not None:  # its move is a second order, which can be changed alone
        transition.typed = f"split {action.points} from {fleet} as {name}"
    _file(transition, Split(action.points, fleet, name))
    if action.hex is not None:
        transition.typed = f"move {name} to {read_hex(action.hex)}"
        _file(transition, Move(name, read_hex(action.hex)), is_part=True)


@Order(
    Land,
    "player",
    RUNNING,
    title="land",
    usage="land POINTS from FLEET on HEX",
    example="land 3000 from Rust Host Fleet on C2",
    help="Makes planetfall next to the fleet, in place of moving. On an enemy garrison, it is your attack.",
    ending="known name",
    telltale=r"land (?:\d+\w*|.* [a-z]\d+\W*$)",
    privacy="sealed",
)
def land(transition: HexTransition, action: Land) -> None:
    check_step(transition, "orders")
    _file(transition, Land(action.points, _fleet(transition, action.fleet), read_hex(action.hex)))


@Order(
    Embark,
    "player",
    RUNNING,
    title="embark",
    usage="embark POINTS from HEX on FLEET",
    example="embark 1000 from C2 on Rust Host Fleet",
    help="Takes points aboard from your own hex, in place of moving, if the campaign allows it.",
    everyday=False,
    ending="known name",
    privacy="sealed",
)
def embark(transition: HexTransition, action: Embark) -> None:
    check_step(transition, "orders")
    _file(transition, Embark(action.points, read_hex(action.hex), _fleet(transition, action.fleet)))


@Order(
    Attack,
    "player",
    RUNNING,
    title="attack",
    usage="attack HEX from HEX with POINTS",
    example="attack D2 from C2 with 1500",
    help="Your one attack of the turn. Into an empty hex, it just moves in.",
    everyday=False,
    privacy="sealed",
)
def attack(transition: HexTransition, action: Attack) -> None:
    check_step(transition, "orders")
    _file(transition, Attack(read_hex(action.target), read_hex(action.source), action.points))


@Order(
    ElseAttack,
    "player",
    RUNNING,
    title="else attack",
    usage="else attack HEX from HEX with POINTS",
    example="else attack C3 from C2 with 1000",
    help="The attack to make if your first cannot be made.",
    telltale="else,? attack",
    privacy="sealed",
)
def else_attack(transition: HexTransition, action: ElseAttack) -> None:
    check_step(transition, "orders")
    _file(transition, ElseAttack(read_hex(action.target), read_hex(action.source), action.points))


@Order(
    Reinforce,
    "player",
    RUNNING,
    title="reinforce",
    usage="reinforce HEX from HEX with POINTS",
    example="reinforce C3 from C2 with 500",
    help="Your one move over the ground, made as the turn ends, into your own hex or an empty one.",
    everyday=False,
    privacy="sealed",
)
def reinforce(transition: HexTransition, action: Reinforce) -> None:
    check_step(transition, "orders", "reinforce")
    _file(transition, Reinforce(read_hex(action.target), read_hex(action.source), action.points))


ORDERS = (move, split, land, embark, attack, else_attack, reinforce)
