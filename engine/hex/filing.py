"""Filing a turn's sealed orders (H6). Each is rehearsed on the public board with the army's own earlier ones."""

import re

from engine.core.actions import Action, Move
from engine.core.events import Refusal
from engine.core.names import find, fold, read_pair
from engine.core.orders.declaring import RUNNING, Order
from engine.core.orders.sealed import seal, sealed_by, unseal
from engine.core.state import Sealed
from engine.hex import ground
from engine.hex.actions import Attack, ElseAttack, Embark, Land, Reinforce, Split
from engine.hex.board import read_hex
from engine.hex.forces import check_amount
from engine.hex.resolving import FLEET_ORDERS, Resolution
from engine.hex.state import HexPlay
from engine.hex.waiting import check_step


def _plan(play: HexPlay) -> list[Sealed]:
    """A referee's order is checked against the referees' own alone, or its refusal could give the others away."""
    return [one for one in sealed_by(play.campaign, play.army.name) if one.by_proxy or not play.by_proxy]


def _slots(play: HexPlay, order: Action) -> set[str]:
    """A later order replaces any earlier one with which it shares a slot. Splits add up."""
    match order:
        case Move(mover=fleet) | Embark(fleet=fleet):
            return {f"fleet {fold(fleet)}"}
        case Land(fleet=fleet, hex=target):
            is_attack = play.game.owner_of(target) not in (None, play.army.name)  # H10
            return {f"fleet {fold(fleet)}"} | ({"Attack"} if is_attack else set())
        case Split(name=name):
            return {f"part {fold(name)}"}
    return {type(order).__name__}


def _rehearse(play: HexPlay, plan: list[Sealed]) -> dict[int, Refusal]:
    """Why each order of a plan would fail, if all before it went well and no rival moved."""
    trial = play.rehearsal()
    resolution = Resolution(trial, plan)
    resolution.move_fleets()
    army, landed = play.army.name, trial.game.garrisons_of(play.army.name)
    resolution.each(ElseAttack, lambda _, order: ground.attack(trial.rehearsal(), army, order))
    attacks = [order for kind in (Attack, ElseAttack) for _, order in resolution.of_kind(kind)]
    won = {order.hex: order.points for _, order in resolution.of_kind(Land) if order.hex not in landed}
    won |= {order.target: order.points for order in attacks}
    resolution.each(Reinforce, lambda _, order: _check_reinforcing(trial, order, won | landed))
    resolution.declare_attacks()
    return {sealed.number: refusal for sealed, refusal in resolution.failures}


def _check_reinforcing(play: HexPlay, order: Reinforce, held: dict[str, int]) -> None:
    """Against every hex that the army may hold by then, whether its attack wins or goes back."""
    ground.check_ground_step(play, "H23", order, list(held))
    check_amount("H23", order.points, held[order.source], order.source)
    if order.target not in held and (owner := play.game.owner_of(order.target)):
        raise Refusal("H23", "held_by_other", target=order.target, army=owner)


def _file(play: HexPlay, order: Action, *, is_part: bool = False) -> None:
    failing_already = _rehearse(play, _plan(play))
    slots = _slots(play, order)
    own = sealed_by(play.campaign, play.army.name)
    replaced = [one for one in own if slots & _slots(play, unseal(play.rules, one))]
    play.campaign.sealed = [one for one in play.campaign.sealed if one not in replaced]
    new = seal(play, order, play.typed)
    failing = _rehearse(play, _plan(play))
    if new.number in failing:
        raise failing[new.number]
    spoilt = [one for one in _plan(play) if one.number in failing and one.number not in failing_already]
    if clash := next((one for one in spoilt if isinstance(unseal(play.rules, one), FLEET_ORDERS)), None):
        raise Refusal(failing[clash.number].rule, "spoils_earlier", sealed=clash, refusal=failing[clash.number])
    if play.by_proxy:
        play.confide("filed_by_proxy")
    else:
        play.confide("filed", sealed=new, replaced=replaced, spoilt=spoilt, is_part=is_part)


def _fleet(play: HexPlay, typed: str) -> str:
    """One of the army's fleets, or a part that it has ordered split off."""
    orders = (unseal(play.rules, one) for one in _plan(play))
    parts = [order.name for order in orders if isinstance(order, Split)]
    return find(typed, [*(fleet.name for fleet in play.game.fleets_of(play.army.name)), *parts], "fleet", "H7")


@Order(
    Move,
    "player",
    RUNNING,
    usage="move FLEET to HEX",
    example="move Rust Host Fleet to C4",
    help="Flies a fleet through space.",
)
def move(play: HexPlay, action: Move) -> None:
    check_step(play, "orders")
    *fleet, target = re.split(r"(?i) to ", f"{action.mover} to {action.destination}")  # a name may hold a "to"
    _file(play, Move(_fleet(play, " to ".join(fleet)), read_hex(target)))


@Order(
    Split,
    "player",
    RUNNING,
    usage="split POINTS from FLEET as NAME [to HEX]",
    example="split 2000 from Rust Host Fleet as Outriders to B3",
    help="Makes a new fleet of part of one. Neither may land this turn, and each has a shorter move.",
)
def split(play: HexPlay, action: Split) -> None:
    check_step(play, "orders")
    fleet, typed = read_pair(action.fleet, "as", action.name, lambda fleet, name: (_fleet(play, fleet), name))
    name = play.coin(typed, (fleet.name for fleet in play.game.fleets), "fleet")
    if action.hex is not None:  # its move is a second order, which can be changed alone
        play.typed = f"split {action.points} from {fleet} as {name}"
    _file(play, Split(action.points, fleet, name))
    if action.hex is not None:
        play.typed = f"move {name} to {read_hex(action.hex)}"
        _file(play, Move(name, read_hex(action.hex)), is_part=True)


@Order(
    Land,
    "player",
    RUNNING,
    usage="land POINTS from FLEET on HEX",
    example="land 3000 from Rust Host Fleet on C2",
    help="Makes planetfall next to the fleet, in place of moving. On an enemy garrison, it is your attack.",
)
def land(play: HexPlay, action: Land) -> None:
    check_step(play, "orders")
    _file(play, Land(action.points, _fleet(play, action.fleet), read_hex(action.hex)))


@Order(
    Embark,
    "player",
    RUNNING,
    usage="embark POINTS from HEX on FLEET",
    example="embark 1000 from C2 on Rust Host Fleet",
    help="Takes points aboard from your own hex, in place of moving, if the campaign allows it.",
)
def embark(play: HexPlay, action: Embark) -> None:
    check_step(play, "orders")
    _file(play, Embark(action.points, read_hex(action.hex), _fleet(play, action.fleet)))


@Order(
    Attack,
    "player",
    RUNNING,
    usage="attack HEX from HEX with POINTS",
    example="attack D2 from C2 with 1500",
    help="Your one attack of the turn. Into an empty hex, it just moves in.",
)
def attack(play: HexPlay, action: Attack) -> None:
    check_step(play, "orders")
    _file(play, Attack(read_hex(action.target), read_hex(action.source), action.points))


@Order(
    ElseAttack,
    "player",
    RUNNING,
    usage="else attack HEX from HEX with POINTS",
    example="else attack C3 from C2 with 1000",
    help="The attack to make if your first cannot be made.",
)
def else_attack(play: HexPlay, action: ElseAttack) -> None:
    check_step(play, "orders")
    _file(play, ElseAttack(read_hex(action.target), read_hex(action.source), action.points))


@Order(
    Reinforce,
    "player",
    RUNNING,
    usage="reinforce HEX from HEX with POINTS",
    example="reinforce C3 from C2 with 500",
    help="Your one move over the ground, made as the turn ends, into your own hex or an empty one.",
)
def reinforce(play: HexPlay, action: Reinforce) -> None:
    check_step(play, "orders", "reinforce")
    _file(play, Reinforce(read_hex(action.target), read_hex(action.source), action.points))


ORDERS = (move, split, land, embark, attack, else_attack, reinforce)
