"""An army's sealed orders for the turn, rehearsed on the public board (H6)."""

from engine.core.actions import Action, Move
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import fold
from engine.core.orders.sealed import sealed_by
from engine.core.state import Sealed
from engine.hex import ground
from engine.hex.actions import Attack, ElseAttack, Embark, Land, Reinforce, Split
from engine.hex.forces import check_amount
from engine.hex.outputs.refusals import HeldByOther
from engine.hex.resolution import Resolution
from engine.hex.state import HexTransition


def known_plan(transition: HexTransition) -> list[Sealed]:
    """A referee's order is checked against the referees' own alone, or its refusal could give the others away."""
    return [
        one for one in sealed_by(transition.campaign, transition.army.name) if one.by_proxy or not transition.by_proxy
    ]


def slots_of(transition: HexTransition, order: Action) -> set[str]:
    """A later order replaces any earlier one with which it shares a slot. Splits add up."""
    match order:
        case Move(mover=fleet) | Embark(fleet=fleet):
            return {f"fleet {fold(fleet)}"}
        case Land(fleet=fleet, hex=target):
            is_attack = transition.game.owner_of(target) not in (None, transition.army.name)  # H10
            return {f"fleet {fold(fleet)}"} | ({"Attack"} if is_attack else set())
        case Split(name=name):
            return {f"part {fold(name)}"}
    return {type(order).__name__}


def after_fleets(transition: HexTransition, plan: list[Sealed]) -> tuple[HexTransition, Resolution]:
    """A trial on which the plan's fleet orders have been carried out."""
    trial = transition.trial_copy()
    resolution = Resolution(trial, plan)
    resolution.move_fleets()
    return trial, resolution


def expected_ground(trial: HexTransition, resolution: Resolution, army: ArmyName) -> dict[str, int]:
    """Every hex that the army may hold as the turn ends, whether its attack wins or goes back, with its points."""
    won = {order.hex: order.points for _, order in resolution.of_kind(Land)}
    won |= {order.target: order.points for kind in (Attack, ElseAttack) for _, order in resolution.of_kind(kind)}
    return won | trial.game.garrisons_of(army)


def rehearse(transition: HexTransition, plan: list[Sealed]) -> dict[int, Refusal]:
    """Why each order of a plan would fail, if all before it went well and no rival moved."""
    trial, resolution = after_fleets(transition, plan)
    army, held = transition.army.name, expected_ground(trial, resolution, transition.army.name)
    resolution.each(ElseAttack, lambda _, order: ground.attack(trial.trial_copy(), army, order))
    resolution.each(Reinforce, lambda _, order: _check_reinforcing(trial, order, held))
    resolution.declare_attacks()
    return {sealed.number: refusal for sealed, refusal in resolution.failures}


def _check_reinforcing(transition: HexTransition, order: Reinforce, held: dict[str, int]) -> None:
    ground.check_ground_step(transition, "H23", order, list(held))
    check_amount("H23", order.points, held[order.source], order.source)
    if order.target not in held and (owner := transition.game.owner_of(order.target)):
        raise Refusal("H23", HeldByOther(target=order.target, army=owner))
